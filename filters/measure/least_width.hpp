#pragma once

#include <span>

#include "filters/measure/particle.hpp"

namespace voxwright {

/// The least Feret diameter: the narrowest gap between two parallel planes that holds the corners of some voxels. They
/// are given by their indices. The particle's ellipsoid guides the search, which ends within about a percent.
double least_width(std::span<const Vector3> voxels, const Grid& grid, const Particle& particle);

}  // namespace voxwright
