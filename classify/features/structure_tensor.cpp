#include "classify/features/structure_tensor.hpp"

#include <numeric>

#include "core/compute/gaussian_taps.hpp"

namespace voxwright {

namespace {

/// The `TensorSetting` of structure_tensor.cl.
struct TensorSetting {
    std::array<std::array<float, 3>, 3> inverse;
    std::array<std::int32_t, 3> radius;
};

/// They end at 2σ, since a mean needs no smooth tails, and the work at a stroke grows with the cube of the radius.
std::array<std::vector<float>, 3> short_taps(double scale, const Grid& grid) {
    const auto sigma = [&](int axis) { return std::min(scale / grid.spacing[axis], 31.0); };
    std::array<std::vector<float>, 3> taps = gaussian_taps({sigma(0), sigma(1), sigma(2)});
    for (std::vector<float>& own : taps) {
        const std::int64_t cut = (std::ssize(own) + 1) / 4;
        own = {own.begin() + cut, own.end() - cut};
        const float sum = std::accumulate(own.begin(), own.end(), 0.0F);
        for (float& tap : own) tap /= sum;
    }
    return taps;
}

Program tensor_program(const Device& device, VoxelType input) {
    return Program{{"common/shifts.cl", "classify/structure_tensor.cl"}}
        .define("INPUT", input)
        .define("LANES", lanes_for(device, VoxelType::float32));
}

}  // namespace

std::array<std::array<float, 3>, 3> index_rates(const Grid& grid) {
    Grid from_zero = grid;
    from_zero.origin = {};
    std::array<std::array<float, 3>, 3> rates{};
    for (int axis = 0; axis < 3; ++axis) {
        Vector3 unit{};
        unit[axis] = 1;
        const Vector3 own = from_zero.index_of(unit);
        for (int index = 0; index < 3; ++index) rates.at(index).at(axis) = static_cast<float>(own[index]);
    }
    return rates;
}

StructureTensor::StructureTensor(double scale, const Grid& grid)
    : rates_(index_rates(grid)), taps_(short_taps(scale, grid)), filter_(SeparableFilter::weighted_sum(taps_)) {}

Index3 StructureTensor::halo() const {
    const Index3& radius = filter_.radius();
    return {radius[0] + 1, radius[1] + 1, radius[2] + 1};
}

Buffer StructureTensor::upload_setting(Device& device, float gain) const {
    TensorSetting setting{.inverse = rates_};
    for (int axis = 0; axis < 3; ++axis) {
        for (float& rate : setting.inverse.at(axis)) rate *= gain;
        setting.radius.at(axis) = narrow(filter_.radius()[axis]);
    }
    return device.upload(std::vector{setting});
}

void StructureTensor::fill(Device& device, const Block& input, float gain, const Box& box, const Buffer& target,
                           std::int64_t first) const {
    const Block around = part_of(device, input, widened(box, halo(), input.box));
    const Block product = allocate_block(device, VoxelType::float32, around.box);
    const Buffer setting = upload_setting(device, gain);
    const std::int64_t vectors = product.padded_voxels() / lanes_for(device, VoxelType::float32);
    for (std::int32_t which = 0; which < components; ++which) {
        device.launch_each(tensor_program(device, input.type), "gradient_product", vectors,
                           {around.buffer, around.shape(), setting, which, vectors, product.buffer});
        const Block smoothed = smoothed_within(device, filter_, product, box);
        device.copy(smoothed.buffer, target, smoothed.bytes(), 0, first + which * smoothed.bytes());
    }
}

Buffer StructureTensor::at_places(Device& device, const Block& input, float gain, const Buffer& places,
                                  std::int64_t count) const {
    std::vector<float> taps;
    for (const std::vector<float>& own : taps_) taps.insert(taps.end(), own.begin(), own.end());
    Buffer tensors = device.allocate(4 * components * count);
    device.launch_each(
        tensor_program(device, input.type), "tensor_at_places", count,
        {input.buffer, input.shape(), upload_setting(device, gain), device.upload(taps), places, count, tensors});
    return tensors;
}

Block smoothed_within(Device& device, const SeparableFilter& filter, const Block& around, const Box& box) {
    const Block slices = allocate_block(device, VoxelType::float32,
                                        {{around.box.origin[0], around.box.origin[1], box.origin[2]},
                                         {around.size()[0], around.size()[1], box.size[2]}});
    filter.apply_to_slices(device, around, box.origin[2] - around.box.origin[2], slices);
    return part_of(device, slices, box);
}

}  // namespace voxwright
