#pragma once

#include "core/mesh.hpp"

namespace voxwright {

inline constexpr int usual_smoothing_rounds = 20;

/// Taubin smoothing that restores the volume locally. The mesh is in voxel indices, so that thick slices are smoothed
/// as much as thin ones.
void smooth_mesh(Mesh& mesh, int rounds);

double enclosed_volume(const Mesh& mesh);
/// Offsets the surface along its normals, if the volume that it encloses is more than 1% off.
void restore_volume(Mesh& mesh, double volume);

}  // namespace voxwright
