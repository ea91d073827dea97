#pragma once

#include "core/compute/slabs.hpp"
#include "filters/painting/painted.hpp"

namespace voxwright {

// Painted voxels, read and set on the device.

inline constexpr std::int64_t painted_per_batch = 1 << 15;
/// The device memory that `paint_voxels` and `checksum_at` take.
constexpr std::int64_t painting_scratch_bytes(std::size_t voxels) {
    return 20 * std::min(static_cast<std::int64_t>(voxels), painted_per_batch) + 512;
}

/// Sets those of the voxels that `labels` holds. They lie on a grid of `size`.
void paint_voxels(Device& device, const Painted& painted, const Index3& size, const Block& labels);

/// The checksum of a scan's values at the painted voxels, which identifies the scan.
std::uint32_t checksum_at(const Slabs& scan, const Painted& painted);

/// Those of the voxels at which a volume is not 0.
Painted painted_within(const Slabs& mask, const Painted& painted);

using Gatherer = std::function<std::vector<float>(const Block& scan, std::span<const Block> others, const Painted&)>;

/// Joins what `gather` gives for the painted voxels of each slab that has any. It gets them as offsets in its block.
std::vector<float> gather_at(const Slabs& scan, std::span<const Slabs> others, const Painted& painted,
                             std::int64_t overlap, const Gatherer& gather);

}  // namespace voxwright
