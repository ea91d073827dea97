#pragma once

#include "core/compute/stencil.hpp"
#include "filters/morphology/element.hpp"

namespace voxwright {

/// The stencil that dilates or erodes voxels of `type` by an odd-sized float32 volume of heights, with NaN for absent.
Stencil chord_stencil(const Volume& heights, Operator operation, VoxelType type);

/// The offsets at which such a stencil looks.
std::vector<OffsetChord> chords_of(const Stencil& stencil);

}  // namespace voxwright
