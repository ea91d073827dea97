#pragma once

#include "filters/painting/painted.hpp"

namespace voxwright {

/// The voxels of a result whose centres lie within painted voxels of the original, which has this size. All get the
/// label 1.
Painted covered_voxels(const Painted& painted, const Index3& size, const Header& result);

/// It has no voxel if none is painted.
Box box_around(const Painted& painted, const Index3& size);

}  // namespace voxwright
