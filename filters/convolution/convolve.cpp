#include <algorithm>
#include <bit>
#include <cmath>

#include "filters/plans.hpp"

namespace voxwright {

namespace {

/// The weights in the order in which they are applied to the neighbourhood. True convolution flips the kernel.
std::vector<float> mirrored_weights(const VolumeFile& file) {
    const Volume& kernel = *file.volume;
    std::vector<float> weights(voxel_count(kernel.size()));
    for (std::int64_t i = 0; i < std::ssize(weights); ++i) {
        weights[i] = static_cast<float>(kernel.at(voxel_at(std::ssize(weights) - 1 - i, kernel.size())));
        if (!std::isfinite(weights[i])) throw Error("the kernel '{}' holds NaN or an infinite weight", file.name);
    }
    return weights;
}

/// If the kernel is separable to within rounding, returns its factors: the three lines through the largest weight.
std::optional<std::array<std::vector<float>, 3>> separated(const std::vector<float>& weights, const Index3& size) {
    const auto largest = std::ranges::max_element(weights, {}, [](float weight) { return std::abs(weight); });
    const Index3 peak = voxel_at(largest - weights.begin(), size);
    std::array<std::vector<float>, 3> taps;
    for (int axis = 0; axis < 3; ++axis) {
        Index3 voxel = peak;
        for (voxel[axis] = 0; voxel[axis] < size[axis]; ++voxel[axis]) {
            taps.at(axis).push_back(weights[offset_of(voxel, size)] / (axis == 0 || *largest == 0 ? 1 : *largest));
        }
    }
    for (std::int64_t offset = 0; offset < std::ssize(weights); ++offset) {
        const auto [x, y, z] = voxel_at(offset, size);
        const double product = double{taps[0][x]} * taps[1][y] * taps[2][z];
        if (std::abs(product - weights[offset]) > 1e-6 * std::abs(weights[offset])) return std::nullopt;
    }
    return taps;
}

Plan plan_convolve(const Invocation& given, const Header& input) {
    const auto* file = given.find<VolumeFile>("kernel");
    if (file == nullptr) throw UsageError("it needs weights; choose a file for kernel=");
    const Index3 halo = centre_of_odd(*file, "kernel");
    const Index3& size = file->volume->size();
    const std::vector<float> weights = mirrored_weights(*file);

    Plan plan;
    if (const auto taps = separated(weights, size)) {
        plan = plan_separable(input, SeparableFilter::weighted_sum(*taps));
        plan.findings["separable"] = {1};
    } else {
        Stencil stencil{.program = {{"convolution/dense.cl"}}, .halo = halo, .gpu_lanes = 4, .rows = 8};
        stencil.program.define("SIZE_X", size[0]).define("SIZE_Y", size[1]);
        stencil.cost = static_cast<double>(weights.size());
        std::ranges::transform(weights, std::back_inserter(stencil.table), std::bit_cast<std::int32_t, float>);
        plan = plan_stencil(input, stencil);
    }
    plan.output.type = VoxelType::float32;
    plan.output.kind = Kind::intensity;
    plan.output.quantity = "convolved by " + file->name;

    // Weights that sum to zero give signed values around zero.
    double sum = 0;
    double magnitude = 0;
    for (const float weight : weights) {
        sum += weight;
        magnitude += std::abs(weight);
    }
    plan.output.is_signed |= std::abs(sum) < 1e-3 * magnitude;
    if (magnitude == 0) plan.warnings.emplace_back("every weight of the kernel is 0");
    return plan;
}

}  // namespace

extern const Step convolve_step{
    .name = "convolve",
    .title = "Convolve",
    .group = "Convolution",
    .summary = "Convolve with a kernel from a file",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {{"kernel", "An odd-sized volume of weights", FileType{"*.nrrd *.nhdr", "Choose a kernel", true}}},
    .plan = plan_convolve,
};

}  // namespace voxwright
