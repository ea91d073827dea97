#pragma once

#include "filters/labels/voxel_loop.hpp"

namespace voxwright {

/// The kernels of area.cl.
VoxelLoop area_kernels(Device& device, VoxelType input, VoxelType other = VoxelType::uint8);

/// Copies a block into its box within a larger one.
void paste(Device& device, const Block& part, const Block& whole);

/// Selected voxels on the device, within a box of the grid. Blocks that it is given must hold that box.
class Area {
public:
    /// With no voxel selected.
    Area(Device& device, const Box& box);
    static Area full(Device& device, const Box& box);

    [[nodiscard]] const Block& block() const { return block_; }
    [[nodiscard]] const Box& box() const { return block_.box; }
    /// After `trim`, that is whether nothing is selected.
    [[nodiscard]] bool has_no_box() const { return voxel_count(block_.size()) == 0; }

    void add_members(const Block& labels, const LabelSet& set);
    /// The first selects the values within a range, and the second keeps only those selected.
    void select_values(const Block& values, const ValueRange& range) { take_values(values, range, false); }
    void keep_values(const Block& values, const ValueRange& range) { take_values(values, range, true); }
    void keep(const Area& other) { keep_values(other.block_, {1, 1}); }
    void drop(const Area& other) { keep_values(other.block_, {0, 0}); }
    void invert() { select_values(block_, {0, 0}); }
    /// Keeps the component of a voxel, which must be selected.
    void keep_connected(const Index3& seed, int connectivity);
    [[nodiscard]] bool holds(const Index3& voxel) const;

    /// Shrinks the box to the selected voxels.
    void trim();
    /// The same voxels in a box that holds its own.
    [[nodiscard]] Area within(const Box& box) const;

    /// Sets the selected voxels to a label, where they are background or one of the `replaced`.
    void write(const Block& labels, const LabelSet& replaced, std::uint32_t label) const;
    /// Copies the selected voxels.
    void copy(const Block& source, const Block& target) const;

private:
    void take_values(const Block& values, const ValueRange& range, bool narrows);

    Device* device_;
    Block block_;
};

}  // namespace voxwright
