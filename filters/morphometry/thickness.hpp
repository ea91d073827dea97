#pragma once

#include "filters/morphometry/phase.hpp"

namespace voxwright {

/// Fills a volume of four bytes a voxel with the phase's local thickness, as float32. It is 0 outside the phase, and
/// infinite if no other phase bounds it. The sample's border bounds nothing.
void map_thickness(const Phase& phase, const Slabs& thickness);

/// An upper bound on the memory that it allocates.
std::int64_t thickness_scratch_bytes(const Device& device, const Index3& size);

}  // namespace voxwright
