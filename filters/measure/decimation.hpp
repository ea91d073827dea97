#pragma once

#include "core/mesh.hpp"
#include "core/progress.hpp"

namespace voxwright {

/// Collapses edges in the order of their quadric error, until at most so many triangles are left. The topology stays,
/// so many pieces or holes may leave more.
void decimate(Mesh& mesh, std::size_t triangles, const Progress& progress);

}  // namespace voxwright
