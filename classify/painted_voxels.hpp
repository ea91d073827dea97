#pragma once

#include "classify/painted.hpp"
#include "core/compute/slabs.hpp"

namespace voxwright {

// Painted voxels, read and set on the device.

/// Sets those of the voxels that `labels` holds. They lie on a grid of `size`.
void paint_voxels(Device& device, const Painted& painted, const Index3& size, const Block& labels);

/// Tells a scan by its values at the painted voxels.
std::uint32_t checksum_at(const Slabs& scan, const Painted& painted);

/// Joins what `gather` gives for the painted voxels of each slab that has any. It gets them as offsets in its block.
std::vector<float> gather_at(const Slabs& scan, const Painted& painted, std::int64_t overlap,
                             const std::function<std::vector<float>(const Block&, const Painted&)>& gather);

}  // namespace voxwright
