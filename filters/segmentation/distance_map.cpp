#include "filters/segmentation/distance_map.hpp"

#include <algorithm>

namespace voxwright {

namespace {

constexpr std::int64_t scan_span = 8;

std::int64_t least_bytes(const Index3& size) {
    return 4 * round_up(size[0], 16) *
           std::max(divide_up(size[1], scan_span) * size[2], divide_up(size[2], scan_span) * size[1]);
}

/// The box with y and z swapped.
Box turned(Box box) {
    std::swap(box.origin[1], box.origin[2]);
    std::swap(box.size[1], box.size[2]);
    return box;
}

}  // namespace

// See distance.cl for the method. A slab of the mask gives some rows of every slice of the transposed volume, and vice
// versa.
void map_distances(const Slabs& mask, const Slabs& distances) {
    Device& device = mask.device();
    const Vector3& spacing = mask.header.grid.spacing;
    const std::int64_t lanes = lanes_for(device, VoxelType::float32);
    const Program program =
        Program{{"segmentation/bits.cl", "segmentation/row_distance.cl", "segmentation/distance.cl"}}
            .define("INPUT", mask.header.type)
            .define("LANES", lanes)
            .round_correctly(device.info());
    const auto items_of = [&](const Block& block) {
        return block.pitch() / lanes * divide_up(block.size()[1], scan_span) * block.size()[2];
    };
    // A work-item may have to try its whole line.
    const auto operations_for = [&](const Block& block) {
        return static_cast<double>(2 * scan_span * lanes * block.size()[1]);
    };
    const auto weight = [&](int axis) {
        return static_cast<float>(spacing[axis] * spacing[axis] / (spacing[0] * spacing[0]));
    };

    const Slabs squares = mask.make({.type = VoxelType::float32, .grid = {.size = turned({.size = mask.size()}).size}});
    mask.visit({}, [&](const Slab&, const Block& block) {
        const Block band = squares.blank(turned(block.box));
        const Block along_rows = distances.blank(block.box);
        const Buffer least = device.allocate(least_bytes(block.size()));
        const std::int32_t words_per_row = narrow(divide_up(block.size()[0], 32));
        const std::int64_t words = words_per_row * block.rows();
        const std::int64_t items = items_of(block);
        device.launch_each(program, "pack_zeros", words,
                           {block.buffer, block.shape(), words_per_row, words, band.buffer});
        device.launch_each(program, "measure_rows", items,
                           {band.buffer, words_per_row, block.shape(), items, along_rows.buffer, least});
        device.launch_each(program, "measure_lines", items,
                           {along_rows.buffer, least, block.shape(), items, weight(1), 0.0F, band.buffer},
                           operations_for(block));
        squares.put(band, band.slices());
    });
    squares.join_bands();
    device.progress().advance(0.5);
    squares.fitted(distance_slab_bytes, 0).visit({}, [&](const Slab&, const Block& block) {
        const Block band = distances.blank(turned(block.box));
        const Buffer least = device.allocate(least_bytes(block.size()));
        const std::int64_t items = items_of(block);
        device.launch_each(program, "note_least", items, {block.buffer, block.shape(), items, least});
        device.launch_each(
            program, "measure_lines", items,
            {block.buffer, least, block.shape(), items, weight(2), static_cast<float>(spacing[0]), band.buffer},
            operations_for(block));
        distances.put(band, band.slices());
    });
    distances.join_bands();
}

std::int64_t distance_scratch_bytes(const Device& /*device*/, const Index3& size) {
    return round_up(least_bytes(size), 256) + round_up(block_bytes(VoxelType::float32, size), 256);
}

}  // namespace voxwright
