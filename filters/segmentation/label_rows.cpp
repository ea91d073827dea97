#include "filters/segmentation/label_rows.hpp"

#include <numeric>

#include "filters/labels/voxel_loop.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

LabelRows::LabelRows(const Slabs& volume, const Block& block, std::uint32_t first, std::int64_t end)
    : block_(block), count_(end) {
    if (volume.is_whole()) return;
    Device& device = volume.device();
    const LabelIndex label_index(as_volume(device, block), false);
    labels_.resize(first);
    for (const LabelIndex::Member& member : label_index.members()) labels_.push_back(member.label);
    count_ = std::ssize(labels_);
    std::vector<std::uint32_t> rows(label_index.members().size());
    std::iota(rows.begin(), rows.end(), first);
    block_ = allocate_block(device, block.type, block.box);
    label_index.replace(as_volume(device, block), rows, as_volume(device, block_));
}

void LabelRows::append_pairs(const std::vector<PairTable::Entry>& slots, std::vector<PairTable::Entry>& pairs) const {
    for (const PairTable::Entry& slot : slots) {
        if (slot.first != 0) pairs.push_back({label_at(slot.first), label_at(slot.second), slot.value, slot.extra});
    }
}

}  // namespace voxwright
