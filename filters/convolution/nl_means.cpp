#include <algorithm>
#include <bit>
#include <numbers>

#include "filters/convolution/noise_level.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

/// nl_means.cl tells the method and the table.
Stencil nl_means_stencil(const Index3& search, double noise, double strength) {
    constexpr double patch_voxels = 27;
    const double width = std::max(0.7 * strength * noise, 1e-15);
    Stencil stencil{.program = {{"convolution/power_of_two.cl", "convolution/nl_means.cl"}},
                    .halo = {search[0] + 1, search[1] + 1, search[2] + 1},
                    .rows = 4};
    for (const double factor :
         {2 * noise * noise * patch_voxels, -std::numbers::log2e / (width * width * patch_voxels)})
        stencil.table.push_back(std::bit_cast<std::int32_t>(static_cast<float>(factor)));
    stencil.cost = 20 * static_cast<double>(stencil.neighbours());
    return stencil;
}

Plan plan_nl_means(const Invocation& given, const Header& input) {
    Index3 search = whole_voxels(given.voxels("radius", input.grid));
    for (int axis = 0; axis < 3; ++axis) search[axis] = std::min(search[axis], input.grid.size[axis] - 1);
    const double strength = given.number("strength");
    const std::optional<double> noise = given.level("noise");
    Plan plan = plan_stencil(input, nl_means_stencil(search, noise.value_or(0), strength));
    plan.output.kind = Kind::intensity;
    if (noise) return plan;
    return with_estimate(plan, noise_scratch_bytes, [=](Sweep& sweep) {
        const double measured = measure_noise(sweep.input);
        sweep.findings["noise"] = {measured};
        return plan_stencil(input, nl_means_stencil(search, measured, strength));
    });
}

}  // namespace

extern const Step nl_means_step{
    .name = "nl-means",
    .title = "Non-local means",
    .group = "Convolution",
    .summary =
        "Non-local means: denoise while preserving edges, by averaging nearby voxels whose 3 × 3 × 3 patches are "
        "alike",
    .keywords = "nlm, nonlocal, noise, smooth",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {{"radius", "How far to search for similar patches",
                    LengthType{.initial = 2, .largest = 8, .usual = 5}},
                   {"strength", "How unlike the patches may be, in multiples of what suits the noise",
                    NumberType{.usual = 4}},
                   {"noise", "The standard deviation of the noise; by default, it is measured",
                    NumberType{.initial = {}, .most = 1e15}}},
    .plan = plan_nl_means,
};

}  // namespace voxwright
