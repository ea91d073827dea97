#include "filters/segmentation/distance_map.hpp"

#include <algorithm>

namespace voxwright {

namespace {

constexpr std::int64_t span = 8;

std::int64_t least_bytes(const Index3& size) {
    return 4 * round_up(size[0], 16) * std::max(divide_up(size[1], span) * size[2], divide_up(size[2], span) * size[1]);
}

}  // namespace

// distance.cl tells the method.
void map_distances(Device& device, const Block& mask, const Vector3& spacing, const Block& distances) {
    const std::int64_t lanes = lanes_for(device, VoxelType::float32);
    const Program program = Program{{"bits.cl", "distance.cl"}}
                                .define("INPUT", mask.type)
                                .define("LANES", lanes)
                                .round_correctly(device.info());
    const KernelShape shape = mask.shape();
    const KernelShape turned{shape.x, shape.z, shape.y, shape.pitch};
    const auto items_of = [&](const KernelShape& of) { return of.pitch / lanes * divide_up(of.y, span) * of.z; };
    const auto weight = [&](int axis) {
        return static_cast<float>(spacing[axis] * spacing[axis] / (spacing[0] * spacing[0]));
    };

    const Buffer least = device.allocate(least_bytes(mask.size()));
    const Buffer other = device.allocate(distances.bytes());
    const std::int32_t words_per_row = narrow(divide_up(shape.x, 32));
    const std::int64_t words = words_per_row * mask.rows();
    device.launch_each(program, "pack_zeros", words, {mask.buffer, shape, words_per_row, words, other});
    device.launch_each(program, "measure_rows", items_of(shape),
                       {other, words_per_row, shape, items_of(shape), distances.buffer, least});
    device.launch_each(program, "measure_lines", items_of(shape),
                       {distances.buffer, least, shape, items_of(shape), weight(1), 0.0F, other});
    device.progress().advance(0.5);
    device.launch_each(program, "note_least", items_of(turned), {other, turned, items_of(turned), least});
    device.launch_each(
        program, "measure_lines", items_of(turned),
        {other, least, turned, items_of(turned), weight(2), static_cast<float>(spacing[0]), distances.buffer});
}

std::int64_t distance_scratch_bytes(const Device& /*device*/, const Index3& size) {
    return round_up(least_bytes(size), 256) + round_up(block_bytes(VoxelType::float32, size), 256);
}

}  // namespace voxwright
