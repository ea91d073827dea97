#pragma once

#include <vector>

#include "core/grid.hpp"

namespace voxwright {

/// Of the distances from each point of either surface to the nearest of the other, all taken together.
struct SurfaceDistance {
    /// Their 95th percentile, interpolated linearly.
    double hausdorff_95 = 0;
    double mean = 0;
};

/// Both are NaN if either surface is empty.
SurfaceDistance distance_between_surfaces(const std::vector<Vector3>& a, const std::vector<Vector3>& b);

}  // namespace voxwright
