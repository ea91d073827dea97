#pragma once

#include "filters/measure/moments.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright {

/// Fills in what depends only on each particle's convex hull: the Feret diameters, and the tight box. The device picks
/// the voxels that may be corners of the hull, and only those come to the host, until their particle is complete.
void measure_outlines(const Slabs& labels, const LabelIndex& label_index, const std::vector<Moments>& all_moments,
                      bool finds_width, std::vector<Particle>& particles);

}  // namespace voxwright
