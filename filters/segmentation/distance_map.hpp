#pragma once

#include "core/compute/slabs.hpp"

namespace voxwright {

/// Exact Euclidean distance transform: fills a float32 volume with the distance from each voxel of `mask` to the
/// nearest background voxel. It may share the mask's buffer. The result is the same on every device with correctly
/// rounded square roots.
void map_distances(const Slabs& mask, const Slabs& distances);

/// An upper bound on the memory that `map_distances` allocates.
std::int64_t distance_scratch_bytes(const Device& device, const Index3& size);

/// Bytes per voxel of a slab of rows: the current slab, the next being read, the last being written, and their scratch.
inline constexpr std::int64_t distance_slab_bytes = 17;

}  // namespace voxwright
