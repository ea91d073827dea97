#include "core/compute/gaussian_taps.hpp"
#include "core/compute/map.hpp"
#include "filters/convolution/noise_level.hpp"
#include "filters/plans.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

Plan plan_above_local_mean(const Header& input, const SeparableFilter& gaussian, double sign, double offset) {
    return {.output = as_mask(input),
            .halo = gaussian.radius(),
            .in_place = true,
            .scratch_bytes =
                [gaussian, type = input.type](const Device& device, const Index3& size) {
                    return gaussian.scratch_bytes(device, type, size, false) +
                           round_up(block_bytes(VoxelType::float32, size), 256);
                },
            .run =
                [=](Run& run) {
                    const Block mean = allocate_block(run.device, VoxelType::float32, run.input.box);
                    gaussian.apply(run.device, run.input, mean);
                    join_voxels(run.device, {{"segmentation/local_threshold.cl"}}, run.input, mean, run.output,
                                glm::vec2(sign, offset));
                },
            .confinement = Confinement::to_sample};
}

Plan plan_local_threshold(const Invocation& given, const Header& input) {
    const SeparableFilter gaussian = SeparableFilter::weighted_sum(gaussian_taps(given.voxels("sigma", input.grid)));
    const double sign = given.word("material") == "bright" ? 1 : -1;
    const std::optional<double> offset = given.level("offset");
    Plan plan = plan_above_local_mean(input, gaussian, sign, offset.value_or(0));
    if (offset) return plan;
    return with_estimate(plan, noise_scratch_bytes, [=](Sweep& sweep) {
        const double measured = 2 * measure_noise(sweep.input);
        sweep.findings["offset"] = {measured};
        return plan_above_local_mean(input, gaussian, sign, measured);
    });
}

}  // namespace

extern const Step local_threshold_step{
    .name = "local-threshold",
    .title = "Local threshold",
    .group = "Segmentation",
    .summary =
        "Make a mask of the voxels above the Gaussian mean of their surroundings, where no single threshold fits",
    .keywords = "adaptive threshold, uneven background, shading",
    .on_masks = {Effect::gives_mask},
    .on_labels = {Effect::refuses},
    .parameters = {{"sigma", "Of the mean; at least the thickness of the structures, or they come out hollow",
                    LengthType{.initial = 10, .usual = 32, .notch = 0.5}},
                   {"offset", "How far a voxel must stand out from the mean; by default, twice the measured noise",
                    NumberType{.initial = {}, .least = -1e15, .most = 1e15}},
                   {"material", "Whether the voxels above or below the mean make the mask",
                    ChoiceType{{"bright", "dark"}, "bright"}}},
    .plan = plan_local_threshold,
};

}  // namespace voxwright
