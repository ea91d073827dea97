#pragma once

#include "core/compute/slabs.hpp"
#include "core/histogram.hpp"

namespace voxwright {

/// The lowest and highest finite voxel; 0 to 0 if there is none.
ValueRange finite_range(const Slabs& volume);
ValueRange finite_range(Device& device, const Block& block);

/// An upper bound on the memory that `finite_range` allocates.
std::int64_t range_scratch_bytes(const Device& device, const Index3& size);

/// A histogram of the sample, for display. Its range is narrowed until outliers no longer squeeze the other voxels into
/// a few bins. In large volumes, only evenly spaced rows are counted.
Histogram display_histogram(const Slabs& volume);
Histogram display_histogram(Device& device, const DeviceVolume& volume);

/// Like `display_histogram`, but counts every voxel, in finer bins. Types of up to 16 bits get one bin for each value,
/// and their range is not narrowed.
Histogram fine_histogram(const Slabs& volume);
/// An upper bound on the memory that either histogram allocates.
std::int64_t histogram_scratch_bytes(const Device& device, const Index3& size);

}  // namespace voxwright
