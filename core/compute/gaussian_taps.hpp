#pragma once

#include <array>
#include <vector>

#include "core/grid.hpp"

namespace voxwright {

/// For each axis, a sampled Gaussian that reaches ⌊4σ + ½⌋ voxels and sums to one.
std::array<std::vector<float>, 3> gaussian_taps(const Vector3& sigma);

}  // namespace voxwright
