#pragma once

#include <span>

#include "core/grid.hpp"

namespace voxwright {

/// Measurements of the convex hull of some voxels, in patient space.
struct Hull {
    /// The longest distance between corners of voxels.
    double feret = 0;
    double width = 0;
    Vector3 low{};
    Vector3 high{};
};

/// Reorders the voxels' centres, of which there is at least one.
Hull hull_of(std::span<Vector3> centres, const Grid& grid);

}  // namespace voxwright
