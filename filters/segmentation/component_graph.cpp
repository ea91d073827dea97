#include "filters/segmentation/component_graph.hpp"

#include <algorithm>

#include "filters/segmentation/components.hpp"
#include "filters/segmentation/label_rows.hpp"

namespace voxwright {

namespace {

Program graph_program(const Block& components, VoxelType classes) {
    return program_over_labels(components, "segmentation/component_graph.cl").define("CLASS", classes);
}

}  // namespace

std::vector<std::uint32_t> classes_of(const Slabs& components, std::int64_t count, const Slabs& classes) {
    Device& device = components.device();
    std::vector<std::uint32_t> class_of(count + 1);
    components.visit_with(classes, {}, [&](const Slab&, const Block& block, const Block& values) {
        const LabelRows rows(components, block, 1, count + 1);
        const Buffer found = device.allocate_cleared(4 * rows.count());
        launch_over_labels(device, graph_program(block, values.type), "note_classes", block,
                           {rows.block().buffer, values.buffer, block.shape(), found});
        for (std::size_t row = 0; const std::uint32_t own : device.download<std::uint32_t>(found, rows.count()))
            class_of[rows.label_at(row++)] = own;
    });
    return components.ranks().reduce(std::move(class_of),
                                     [](std::uint32_t& total, std::uint32_t part) { total |= part; });
}

std::vector<PairTable::Entry> contacts_of(const Slabs& components, VoxelType classes,
                                          const std::vector<std::uint8_t>& is_flagged) {
    Device& device = components.device();
    std::vector<PairTable::Entry> contacts;
    components.visit({1, 1}, [&](const Slab& slab, const Block& block) {
        const LabelRows rows(components, block, 1, std::ssize(is_flagged));
        const std::vector<std::uint8_t> own = rows.taken_from(is_flagged);
        const Buffer flags = device.upload(own);
        const PairTable found = PairTable::gather(device, std::ranges::count(own, 1), [&](const PairTable& table) {
            launch_over_labels(
                device, graph_program(block, classes), "count_contacts", block,
                {rows.block().buffer, block.shape(), block.place_of(slab), flags, table.buffer, table.mask});
        });
        rows.append_pairs(found.entries, contacts);
    });
    return components.ranks().share(std::move(contacts));
}

std::int64_t component_graph_scratch_bytes(const Device& /*device*/, const Index3& size) {
    return block_bytes(VoxelType::uint32, size) + labelling_scratch_bytes(size, true) + LabelIndex::scratch_bytes(size);
}

}  // namespace voxwright
