#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// Fills a float32 block with the exact distance from each voxel of `mask` to the nearest that is not foreground. It
/// may be the mask's own buffer. The result is the same on every device that rounds roots correctly.
void map_distances(Device& device, const Block& mask, const Vector3& spacing, const Block& distances);

/// At most what `map_distances` allocates.
std::int64_t distance_scratch_bytes(const Device& device, const Index3& size);

}  // namespace voxwright
