#pragma once

#include "filters/measure/particle.hpp"
#include "filters/measure/tally.hpp"

namespace voxwright {

/// Fills in what depends only on each particle's convex hull: the Feret diameter, and the tight box. The device picks
/// the voxels that may be corners of the hull, and only those come to the host, until their particle is complete.
void measure_outlines(const Slabs& labels, const Census& census, const std::vector<Tally>& tallies,
                      std::vector<Particle>& particles);

}  // namespace voxwright
