#pragma once

#include "core/compute/slabs.hpp"

namespace voxwright {

/// Fills a float32 volume with the exact distance from each voxel of `mask` to the nearest that is not foreground. It
/// may be the mask's own buffer. The result is the same on every device that rounds roots correctly.
void map_distances(const Slabs& mask, const Slabs& distances);

/// At most what `map_distances` allocates.
std::int64_t distance_scratch_bytes(const Device& device, const Index3& size);

/// For each voxel of a slab of rows: the one in work, the next and the last one read and written, and their scratch.
inline constexpr std::int64_t distance_slab_bytes = 17;

}  // namespace voxwright
