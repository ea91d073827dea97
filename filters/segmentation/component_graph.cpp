#include "filters/segmentation/component_graph.hpp"

#include <algorithm>

#include "filters/segmentation/components.hpp"

namespace voxwright {

namespace {

Program graph_program(const Block& components, VoxelType classes) {
    return program_over_labels(components, "segmentation/component_graph.cl").define("CLASS", classes);
}

}  // namespace

std::vector<std::uint32_t> classes_of(const Slabs& components, std::int64_t count, const Slabs& classes) {
    Device& device = components.device();
    const Buffer class_of = device.allocate_cleared(4 * (count + 1));
    components.visit_with(classes, {}, [&](const Slab&, const Block& block, const Block& values) {
        launch_over_labels(device, graph_program(block, values.type), "note_classes", block,
                           {block.buffer, values.buffer, block.shape(), class_of});
    });
    return components.ranks().reduce(device.download<std::uint32_t>(class_of, count + 1),
                                     [](std::uint32_t& total, std::uint32_t part) { total |= part; });
}

std::vector<PairTable::Entry> contacts_of(const Slabs& components, VoxelType classes,
                                          const std::vector<std::uint8_t>& is_flagged) {
    Device& device = components.device();
    const Buffer flags = device.upload(is_flagged);
    const std::int64_t expected = 2 * std::ranges::count(is_flagged, 1);
    std::vector<PairTable::Entry> contacts;
    components.visit({1, 1}, [&](const Slab& slab, const Block& block) {
        const PairTable found =
            PairTable::gather(device, expected * slab.count / components.size()[2], [&](const PairTable& table) {
                launch_over_labels(
                    device, graph_program(block, classes), "count_contacts", block,
                    {block.buffer, block.shape(), block.place_of(slab), flags, table.buffer, table.mask});
            });
        std::ranges::copy_if(found.entries, std::back_inserter(contacts),
                             [](const PairTable::Entry& entry) { return entry.first != 0; });
    });
    return components.ranks().share(std::move(contacts));
}

std::int64_t component_graph_scratch_bytes(const Device& /*device*/, const Index3& size) {
    return block_bytes(VoxelType::uint32, size) + labelling_scratch_bytes(size, true) + LabelIndex::scratch_bytes(size);
}

}  // namespace voxwright
