#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// A filter that looks at a neighbourhood of each voxel. Its kernel reads a copy of the input that has a border all
/// round, a slab at a time, so it needs no test for edges. stencil.cl tells what the kernel must do.
struct Stencil {
    /// What the border holds. NaN becomes the same as a constant border.
    enum class Border { nearest, lowest, highest };

    Program program;
    Index3 halo{};
    /// The type of the copy.
    VoxelType between = VoxelType::float32;
    Border border = Border::nearest;
    /// Whether numbers will be added to the copy, so that an integer border must keep clear of its type's ends.
    bool takes_heights = false;
    /// On a GPU: the voxels along x that a work-item takes at once. And on any device, the rows that it takes.
    std::int64_t gpu_lanes = 2;
    std::int64_t rows = 1;
    /// Roughly the operations for one voxel, which sets how much is launched at once.
    double cost = 1;
    /// The kernel gets these as they are.
    std::vector<std::int32_t> table;

    [[nodiscard]] std::int64_t neighbours() const { return (2 * halo[0] + 1) * (2 * halo[1] + 1) * (2 * halo[2] + 1); }
    /// `output` has the size of `input`, and may be the same block.
    void apply(Device& device, const Block& input, const Block& output) const;
    /// At most what `apply` allocates.
    [[nodiscard]] std::int64_t scratch_bytes(VoxelType input, const Index3& size) const;
};

/// Fills the first `depth` slices of `padded` from the box of `input` that begins at its index `first`, and that may
/// reach past it. `takes_heights` is as in `Stencil`.
void pad_block(Device& device, const Block& input, const Index3& first, const Block& padded, std::int64_t depth,
               Stencil::Border border, bool takes_heights = false);

}  // namespace voxwright
