#pragma once

#include "core/mesh.hpp"
#include "core/progress.hpp"

namespace voxwright {

/// A smooth, closed surface for each label but 0. It stays within half a voxel of the label's faces.
std::vector<Mesh> surfaces_of(const Volume& labels, const Progress& progress = {});

}  // namespace voxwright
