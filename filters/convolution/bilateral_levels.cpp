#include "filters/convolution/bilateral_levels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/compute/gaussian_taps.hpp"
#include "core/compute/two_passes.hpp"

namespace voxwright {

namespace {

/// In multiples of the range. With levels this far apart, each weight is right to within 3.4%.
constexpr double level_spacing = 1.1;
/// A level farther than this beyond the values would add less than 1% to any weight.
constexpr double level_reach = 1.5;

/// The `Level` of bilateral_levels.cl.
struct KernelLevel {
    float value, origin, factor;
};

}  // namespace

BilateralLevels::BilateralLevels(const Vector3& sigma, double range)
    : gaussian_(SeparableFilter::weighted_sum(gaussian_taps(sigma))), range_(range) {}

double BilateralLevels::count_for(const ValueRange& values) const {
    return std::ceil(((values.high - values.low) / range_ + 2 * level_reach) / level_spacing) - 1;
}

std::int64_t BilateralLevels::slab_depth(const Index3& size) const {
    return std::min(std::max(divide_up(size[2], 8), gaussian_.radius()[2]), size[2]);
}

Block BilateralLevels::filter_slices(Device& device, const ValueRange& values, const Block& input,
                                     const Slices& slices) const {
    const std::int64_t lanes = lanes_for(device, VoxelType::float32);
    Program program{{"convolution/power_of_two.cl", "convolution/bilateral_levels.cl"}};
    program.define("INPUT", input.type).define("OUTPUT", input.type).define("LANES", lanes);
    const Index3& size = input.size();
    const std::int64_t halo = gaussian_.radius()[2];
    const Slices held = slices.widened(halo, halo).within({0, size[2]});
    const auto slab = [&](VoxelType type, std::int64_t depth) {
        return allocate_block(device, type, {.size = {size[0], size[1], depth}});
    };
    const Block weighted = slab(VoxelType::float32, held.count);
    const std::array blurred{slab(VoxelType::float32, slices.count), slab(VoxelType::float32, slices.count)};
    const Block totals = slab(VoxelType::float32, 2 * slices.count);
    Block result = slab(input.type, slices.count);

    const std::int64_t plane = input.pitch() * size[1] / lanes;
    const std::int64_t count = std::llround(count_for(values));
    for (std::int64_t index = 0; index < count; ++index) {
        const double value =
            (values.low + values.high + static_cast<double>(2 * index + 1 - count) * level_spacing * range_) / 2;
        const KernelLevel level{static_cast<float>(value),
                                static_cast<float>(std::clamp(value, values.low, values.high)),
                                static_cast<float>(-std::numbers::log2e / (range_ * range_))};
        for (const std::int32_t takes_values : {0, 1}) {
            device.launch_each(
                program, "weigh", held.count * plane,
                {input.buffer, held.first * plane, held.count * plane, level, takes_values, weighted.buffer});
            gaussian_.apply_to_slices(device, weighted, slices.first - held.first, blurred.at(takes_values));
        }
        device.launch_each(
            program, "add_level", slices.count * plane,
            {input.buffer, slices.first * plane, slices.count * plane, level, index == 0 ? 1 : 0,
             index + 1 == count ? 1 : 0, blurred[0].buffer, blurred[1].buffer, totals.buffer, result.buffer});
    }
    return result;
}

void BilateralLevels::apply(Device& device, const ValueRange& values, const Block& input, const Block& output) const {
    pass_through_slabs(
        device, input.size()[2], slab_depth(input.size()),
        [&](std::int64_t first, std::int64_t count) {
            return filter_slices(device, values, input, {first, count});
        },
        [&](const Block& slab, std::int64_t first, std::int64_t count) {
            copy_slices(device, slab, 0, count, output, first);
        });
}

std::int64_t BilateralLevels::scratch_bytes(const Device& device, VoxelType input, const Index3& size) const {
    const std::int64_t depth = slab_depth(size);
    const auto bytes = [&](VoxelType type, std::int64_t slices) {
        return block_bytes(type, {size[0], size[1], slices});
    };
    constexpr std::int64_t rounding = 2048;
    return bytes(VoxelType::float32, std::min(depth + 2 * gaussian_.radius()[2], size[2]) + 5 * depth) +
           2 * bytes(input, depth) + gaussian_.scratch_bytes(device, VoxelType::float32, {size[0], size[1], 1}) +
           rounding;
}

}  // namespace voxwright
