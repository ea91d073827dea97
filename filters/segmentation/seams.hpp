#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

// Where grains touch, the grey values show a thin valley that a threshold closes. A voxel of the mask lies in such a
// seam if the largest eigenvalue of its Hessian stands out from the noise, and other such voxels link it to the
// background.

/// A float32 relief for a watershed: the distance to the nearest seam or background. In a seam it stays below `rim`,
/// and falls towards the middle. `sigma` is in voxels.
Slabs distances_between_seams(const Slabs& mask, const Slabs& values, const Vector3& sigma, float rim);

/// Adds what that needs to the plan of a step which otherwise maps plain distances.
void add_seams_to(Plan& plan, const Vector3& sigma);

}  // namespace voxwright
