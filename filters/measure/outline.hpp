#pragma once

#include "core/compute/block.hpp"
#include "core/compute/pair_table.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright {

/// Fills in what depends only on each particle's convex hull: the Feret diameter, and the tight box. The device picks
/// the voxels that may be corners of the hull, and only those come to the host.
void measure_outlines(Device& device, const DeviceVolume& labels, const PairTable& rows,
                      std::vector<Particle>& particles);

}  // namespace voxwright
