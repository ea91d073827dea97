#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// A neighbourhood filter. Its kernel reads a padded copy of the input, one slab at a time, so it needs no bounds
/// checks. stencil.cl describes what the kernel must do.
struct Stencil {
    /// The padding mode. With a constant border, NaN voxels are replaced by the same constant.
    enum class Border { nearest, lowest, highest };

    Program program;
    Index3 halo{};
    /// The voxel type of the padded copy.
    VoxelType between = VoxelType::float32;
    Border border = Border::nearest;
    /// Whether heights will be added to the copy. An integer border must then stay clear of the type's limits.
    bool takes_heights = false;
    /// The voxels along x that a GPU work-item processes at once, and the rows that a work-item processes on any
    /// device.
    std::int64_t gpu_lanes = 2;
    std::int64_t rows = 1;
    /// What a group processes on a GPU, and its size.
    std::int64_t gpu_width = 512;
    std::int64_t gpu_slices = 1;
    std::int64_t gpu_group_size = 128;
    /// The approximate number of operations per voxel, which determines the size of each launch.
    double cost = 1;
    /// Passed to the kernel unchanged.
    std::vector<std::int32_t> table;

    [[nodiscard]] std::int64_t neighbours() const { return (2 * halo[0] + 1) * (2 * halo[1] + 1) * (2 * halo[2] + 1); }
    /// `output` has the size of `input`, and may be the same block.
    void apply(Device& device, const Block& input, const Block& output) const;
    /// An upper bound on the memory that `apply` allocates.
    [[nodiscard]] std::int64_t scratch_bytes(VoxelType input, const Index3& size) const;
};

/// Fills the first `depth` slices of `padded` from the box of `input` that begins at index `first`. The box may extend
/// beyond `input`. See `Stencil` for `takes_heights`.
void pad_block(Device& device, const Block& input, const Index3& first, const Block& padded, std::int64_t depth,
               Stencil::Border border, bool takes_heights = false);

}  // namespace voxwright
