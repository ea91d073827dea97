#include "filters/labels/label_groups.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/compute/separable.hpp"
#include "filters/measure/moments.hpp"

namespace voxwright {

namespace {

Box box_of(const Moments& moments) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        box.origin[axis] = ~moments.first_complement[axis];
        box.size[axis] = moments.last[axis] + 1 - box.origin[axis];
    }
    return box;
}

Box union_of(const Box& a, const Box& b) {
    if (voxel_count(a.size) == 0) return b;
    Box both;
    for (int axis = 0; axis < 3; ++axis) {
        both.origin[axis] = std::min(a.origin[axis], b.origin[axis]);
        both.size[axis] = std::max(a.origin[axis] + a.size[axis], b.origin[axis] + b.size[axis]) - both.origin[axis];
    }
    return both;
}

/// Greedy graph colouring: assigns each box the first group, counted from 1, in which it neither overlaps nor touches
/// another box. Each cell of a coarse grid records which of 64 groups occupy it. Boxes that fit no group are deferred
/// to the next 64 groups.
std::vector<std::uint32_t> deal_into_groups(const std::vector<Box>& boxes, const Index3& size) {
    const auto side = static_cast<std::int64_t>(std::cbrt(static_cast<double>(voxel_count(size)) / (1 << 21))) + 1;
    const Index3 cells{size[0] / side + 1, size[1] / side + 1, size[2] / side + 1};
    std::vector<std::uint64_t> taken(voxel_count(cells));
    const auto for_each_cell = [&](const Box& box, auto visit) {
        const auto last = [&](int axis) { return (box.origin[axis] + box.size[axis]) / side; };
        for (std::int64_t z = box.origin[2] / side; z <= last(2); ++z) {
            for (std::int64_t y = box.origin[1] / side; y <= last(1); ++y) {
                for (std::int64_t x = box.origin[0] / side; x <= last(0); ++x)
                    visit(taken[offset_of({x, y, z}, cells)]);
            }
        }
    };
    std::vector<std::uint32_t> groups(boxes.size());
    std::vector<std::size_t> waiting(boxes.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    for (std::uint32_t first_group = 1; !waiting.empty(); first_group += 64) {
        std::ranges::fill(taken, 0);
        for (const std::size_t index : std::exchange(waiting, {})) {
            std::uint64_t used = 0;
            for_each_cell(boxes[index], [&](std::uint64_t cell) { used |= cell; });
            const int free = std::countr_one(used);
            if (free == 64) {
                waiting.push_back(index);
                continue;
            }
            for_each_cell(boxes[index], [&](std::uint64_t& cell) { cell |= std::uint64_t{1} << free; });
            groups[index] = first_group + free;
        }
    }
    return groups;
}

}  // namespace

LabelGroups::LabelGroups(Device& device, const Block& labels, const Index3& clearance)
    : device_(device),
      labels_{labels.buffer, labels.type, {.size = labels.size()}},
      groups_(allocate_block(device, VoxelType::uint32, labels_.box)) {
    const Slabs whole(device, {{.type = labels.type, .grid = {.size = labels.size()}}, labels_});
    const LabelIndex label_index(whole, false);
    if (label_index.members().empty()) return;
    std::vector<Box> boxes;
    for (const Moments& moments : moments_of_labels(whole, nullptr, label_index))
        boxes.push_back(widened(box_of(moments), clearance, labels_.box));
    const std::vector<std::uint32_t> groups = deal_into_groups(boxes, labels.size());
    label_index.replace(whole, groups, {device, {{.type = groups_.type, .grid = whole.header.grid}, groups_}});

    boxes_.resize(std::ranges::max(groups));
    sole_labels_.resize(boxes_.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        Box& box = boxes_[groups[i] - 1];
        sole_labels_[groups[i] - 1] = voxel_count(box.size) == 0 ? label_index.members()[i].label : 0;
        box = union_of(box, boxes[i]);
    }
    // Rounds to whole vectors, since filters leave undefined values in the padding of a row.
    for (Box& box : boxes_) {
        const std::int64_t end = std::min(round_up(box.origin[0] + box.size[0], 16), labels.size()[0]);
        box.origin[0] -= box.origin[0] % 16;
        box.size[0] = end - box.origin[0];
    }
}

void LabelGroups::for_each(const Visitor& visit) const {
    for (std::uint32_t group = 1; group <= boxes_.size(); ++group) {
        const Device::Watch watch(device_, device_.progress().share(group - 1, boxes_.size()));
        const Box& box = boxes_[group - 1];
        const Block members = allocate_block(device_, labels_.type, {.size = box.size});
        const std::int64_t vectors = members.padded_voxels() / 16;
        device_.launch_each(program(), "take_group", vectors,
                            {labels_.buffer, groups_.buffer, labels_.shape(), as_int4(box.origin), group,
                             members.buffer, members.shape(), vectors});
        std::array<std::int32_t, 4> first = as_int4(box.origin);
        first.back() = static_cast<std::int32_t>(sole_labels_[group - 1]);
        visit(members, first);
    }
}

void LabelGroups::count_votes(const Block& members, const Block& weights, const Index3& radius,
                              const std::array<std::int32_t, 4>& first, const Block& winners,
                              const Buffer& most) const {
    // Each neighbourhood contains at most one member of the group, and the maximum identifies it.
    if (first.back() == 0) SeparableFilter::maximum(radius).apply(device_, members, members);
    const std::int64_t vectors = members.padded_voxels() / 16;
    device_.launch_each(program(), "count_votes", vectors,
                        {members.buffer, weights.buffer, members.shape(), first, labels_.buffer, winners.buffer, most,
                         winners.shape(), vectors});
}

Program LabelGroups::program() const {
    return Program{{"labels/label_groups.cl"}}.define("INPUT", labels_.type).define("LANES", 16);
}

std::int64_t LabelGroups::scratch_bytes(VoxelType type, const Index3& size) {
    constexpr std::int64_t all_moments = 1 << 20;
    return block_bytes(VoxelType::uint32, size) + block_bytes(type, size) + LabelIndex::scratch_bytes(size) +
           all_moments;
}

}  // namespace voxwright
