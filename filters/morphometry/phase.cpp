#include "filters/morphometry/phase.hpp"

#include "core/compute/map.hpp"
#include "core/compute/region_rows.hpp"
#include "filters/measure/measure.hpp"
#include "filters/morphometry/morphometry.hpp"
#include "filters/segmentation/distance_map.hpp"

namespace voxwright {

Phase Phase::of(const Slabs& labels, std::optional<double> label) {
    return {labels, label ? std::optional(static_cast<std::uint32_t>(*label)) : std::nullopt};
}

Slabs Phase::marks(const Codes& codes) const {
    Device& device = labels.device();
    Slabs marked = labels.make(VoxelType::uint8);
    const std::optional<Slabs> sample = labels.sample();
    const Program program = Program{{"common/sample.cl", "common/region_rows.cl", "morphometry/mark_phase.cl"}}.define(
        "INPUT", labels.header.type);
    // All that is not 0 in a mask is its phase 1.
    const bool inverts = !label || (label == 1 && labels.header.kind == Kind::mask);
    labels.transform_with(sample.value_or(labels), marked, {},
                          [&](const Slab&, const Block& block, const Block& flags, const Block& output) {
                              const std::int64_t vectors = block.padded_voxels() / 16;
                              device.launch_each(
                                  program, "mark_phase", vectors,
                                  {block.buffer, flags.buffer, sample ? 1 : 0, block.shape(), vectors,
                                   RegionRows(labels.header, block.box).upload(device), inverts ? 0 : label.value_or(0),
                                   inverts ? -1 : 0, codes, output.buffer});
                          });
    return marked;
}

std::int64_t Phase::marks_bytes(const Index3& size) {
    return round_up(block_bytes(VoxelType::uint8, size), 256) + RegionRows::bytes(size);
}

Slabs Phase::distances() const {
    const Slabs marked = marks({.outside = 2, .other = 0, .own = 1});
    Slabs found = marked.make(VoxelType::float32);
    map_distances(marked, found);
    found.transform_with(marked, found, {},
                         [&](const Slab&, const Block& own, const Block& codes, const Block& output) {
                             join_voxels(labels.device(), {{"morphometry/keep_marked.cl"}}, own, codes, output, 1);
                         });
    return found;
}

std::int64_t Phase::distances_bytes(const Device& device, const Index3& size) {
    return round_up(block_bytes(VoxelType::float32, size), 256) + marks_bytes(size) +
           distance_scratch_bytes(device, size);
}

Plan plan_for_phases(const Header& input) {
    if (!holds_phases(input)) check_measurable(input);
    return {.output = input, .expects_segmentation = true};
}

}  // namespace voxwright
