#pragma once

#include "core/compute/stencil.hpp"
#include "filters/morphology/element.hpp"

namespace voxwright {

/// A stencil for greyscale dilation or erosion of voxels of `type`. `heights` is the structuring element: an odd-sized
/// float32 volume, with NaN for voxels outside the element.
Stencil chord_stencil(const Volume& heights, Operator operation, VoxelType type);

/// The offsets that such a stencil reads.
std::vector<OffsetChord> chords_of(const Stencil& stencil);

}  // namespace voxwright
