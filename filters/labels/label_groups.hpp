#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// Deals the labels of a block into groups whose members lie so far apart that a filter sees only one at a time. So
/// filtering each label by itself takes a pass for each group, of which there are few, and not for each label.
class LabelGroups {
public:
    /// No two members come within `clearance` of one voxel, nor of two that touch.
    LabelGroups(Device& device, const Block& labels, const Index3& clearance);

    /// Gets a block that holds the labels of one group, and 0 elsewhere, with the clearance around them as far as the
    /// whole block goes. `first` is where it begins in that, as the kernels of label_groups.cl take it.
    using Visitor = std::function<void(const Block& members, const std::array<std::int32_t, 4>& first)>;
    void for_each(const Visitor& visit) const;

    [[nodiscard]] Program program() const;
    /// What it holds at most, with one group's block, beside tables that grow with the labels.
    static std::int64_t scratch_bytes(VoxelType type, const Index3& size);

private:
    Device& device_;
    Block labels_;
    /// Each voxel's group, counted from 1.
    Block groups_;
    std::vector<Box> boxes_;
};

}  // namespace voxwright
