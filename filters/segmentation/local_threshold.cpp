#include <array>
#include <utility>

#include "core/compute/gaussian_taps.hpp"
#include "core/compute/map.hpp"
#include "core/compute/region_rows.hpp"
#include "core/pipeline/sample.hpp"
#include "filters/convolution/noise_level.hpp"
#include "filters/plans.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

bool has_limited_sample(const Header& header) {
    return header.region || header.sample != SampleLimits{} || header.resliced_from;
}

Block full_mask(Device& device, const Box& box) {
    Block mask{device.allocate_cleared(block_bytes(VoxelType::uint8, box.size)), VoxelType::uint8, box};
    map_voxels(device, {{"volume/invert.cl"}}, mask, mask, std::array<std::uint8_t, 2>{0, 1});
    return mask;
}

/// The Gaussian mean of the sample alone, so that a holder or a mask's fill makes no rim: a normalised convolution.
class LocalMean {
public:
    LocalMean(Header input, const Vector3& sigma)
        : input_(std::move(input)), gaussian_(SeparableFilter::weighted_sum(gaussian_taps(sigma))) {}

    [[nodiscard]] const Index3& radius() const { return gaussian_.radius(); }

    [[nodiscard]] std::int64_t scratch_bytes(const Device& device, const Index3& size) const {
        const auto bytes = [&](VoxelType type) { return round_up(block_bytes(type, size), 256); };
        const std::int64_t plain =
            gaussian_.scratch_bytes(device, input_.type, size, false) + bytes(VoxelType::float32);
        if (!has_limited_sample(input_)) return plain;
        return plain + bytes(input_.type) + bytes(VoxelType::uint8) + bytes(VoxelType::float32) +
               RegionRows::bytes(size);
    }

    [[nodiscard]] Block of(const Run& run) const {
        Device& device = run.device;
        Block mean = allocate_block(device, VoxelType::float32, run.input.box);
        if (!has_limited_sample(input_)) {
            gaussian_.apply(device, run.input, mean);
            return mean;
        }
        const Block values = allocate_block(device, run.input.type, run.input.box);
        device.copy(run.input.buffer, values.buffer, values.bytes());
        clear_outside_sample(device, input_, run.other, values);
        gaussian_.apply(device, values, mean);

        const Block weights = full_mask(device, run.input.box);
        clear_outside_sample(device, input_, run.other, weights);
        const Block share = allocate_block(device, VoxelType::float32, run.input.box);
        gaussian_.apply(device, weights, share);
        constexpr std::int32_t divides = 1;
        join_voxels(device, {{"volume/product.cl"}}, mean, share, mean, divides);
        return mean;
    }

private:
    Header input_;
    SeparableFilter gaussian_;
};

Plan plan_above_local_mean(const Header& input, const LocalMean& mean, double sign, double offset) {
    return {
        .output = as_mask(input),
        .halo = mean.radius(),
        .in_place = true,
        .scratch_bytes = [mean](const Device& device, const Index3& size) { return mean.scratch_bytes(device, size); },
        .run =
            [=](Run& run) {
                join_voxels(run.device, {{"segmentation/local_threshold.cl"}}, run.input, mean.of(run), run.output,
                            glm::vec2(sign, offset));
            },
        .confinement = Confinement::to_sample};
}

Plan plan_local_threshold(const Invocation& given, const Header& input) {
    const LocalMean mean(input, given.voxels("sigma", input.grid));
    const double sign = given.word("material") == "bright" ? 1 : -1;
    const std::optional<double> offset = given.level("offset");
    Plan plan = plan_above_local_mean(input, mean, sign, offset.value_or(0));
    // Only a global step gets the flags of the sample.
    if (offset && !has_limited_sample(input)) return plan;
    return with_estimate(plan, noise_scratch_bytes, [=](Sweep& sweep) {
        const double used = offset ? *offset : 2 * measure_noise(sweep.input);
        if (!offset) sweep.findings["offset"] = {used};
        return plan_above_local_mean(input, mean, sign, used);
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
