#pragma once

#include "core/compute/stencil.hpp"
#include "filters/morphology/element.hpp"

namespace voxwright {

/// The stencil that dilates or erodes voxels of `type` by an odd-sized float32 volume of heights, with NaN for absent.
Stencil chord_stencil(const Volume& heights, Operator operation, VoxelType type);

}  // namespace voxwright
