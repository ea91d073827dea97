#pragma once

#include <array>
#include <vector>

#include "core/grid.hpp"

namespace voxwright {

/// For each axis, a sampled Gaussian kernel with a radius of ⌊4σ + ½⌋ voxels, normalised to sum to one.
std::array<std::vector<float>, 3> gaussian_taps(const Vector3& sigma);

/// The Gaussian's sampled first or second derivative, corrected so that a constant gives 0, and x, or x²/2, gives 1.
/// For a small σ these are central differences.
std::vector<float> derivative_taps(double sigma, int order);

}  // namespace voxwright
