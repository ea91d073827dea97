#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// Partitions the labels of a block into groups whose members are so far apart that a filter's neighbourhood sees only
/// one at a time. Filtering each label separately then takes one pass for each of a few groups, instead of one for each
/// label.
class LabelGroups {
public:
    /// No two members of a group come within `clearance` of the same voxel, or of two adjacent voxels.
    LabelGroups(Device& device, const Block& labels, const Index3& clearance);

    /// Receives a block with the labels of one group and 0 elsewhere. It includes the clearance around them, clipped to
    /// the whole block. `first` is its origin in the whole block, in the form that label_groups.cl takes: its
    /// fourth number is the label of a group that has only one, and otherwise 0.
    using Visitor = std::function<void(const Block& members, const std::array<std::int32_t, 4>& first)>;
    void for_each(const Visitor& visit) const;

    /// Lets the members of a group compete for each voxel with the weights that a filter of this radius has given them.
    /// `winners` and the float32 `most` hold the best so far. It overwrites `members`.
    void count_votes(const Block& members, const Block& weights, const Index3& radius,
                     const std::array<std::int32_t, 4>& first, const Block& winners, const Buffer& most) const;

    [[nodiscard]] Program program() const;
    /// The peak memory, including one group's block, but excluding the tables that grow with the number of labels.
    static std::int64_t scratch_bytes(VoxelType type, const Index3& size);

private:
    Device& device_;
    Block labels_;
    /// Each voxel's group, counted from 1.
    Block groups_;
    std::vector<Box> boxes_;
    std::vector<std::uint32_t> sole_labels_;
};

}  // namespace voxwright
