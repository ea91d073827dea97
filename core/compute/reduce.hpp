#pragma once

#include "core/compute/slabs.hpp"
#include "core/histogram.hpp"

namespace voxwright {

/// The lowest and highest finite voxel; 0 to 0 if there is none.
ValueRange finite_range(const Slabs& volume);
ValueRange finite_range(Device& device, const Block& block);

/// At most what `finite_range` allocates.
std::int64_t range_scratch_bytes(const Device& device, const Index3& size);

/// A histogram of the sample, for display. Its range narrows until far outliers no longer squeeze the other voxels
/// into a few bins. Large volumes are counted on an even sample of their rows.
Histogram display_histogram(const Slabs& volume);
Histogram display_histogram(Device& device, const DeviceVolume& volume);

/// The same of every voxel, in finer bins. Types of up to 16 bits get one for each value, and no narrowing.
Histogram fine_histogram(const Slabs& volume);
/// At most what either allocates.
std::int64_t histogram_scratch_bytes(const Device& device, const Index3& size);

}  // namespace voxwright
