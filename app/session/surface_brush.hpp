#pragma once

#include <functional>

#include "app/engine/project/strokes.hpp"
#include "app/session/brush.hpp"
#include "render/view.hpp"

namespace voxwright {

/// Paints on what the 3D view shows.
struct SurfaceBrush {
    std::function<std::vector<std::optional<Hit>>(const std::vector<Point>&)> pick;
    Grid grid;
    /// In the grid's unit, and on the screen.
    double radius = 1;
    double pixel_radius = 1;
    /// A ball is swept along the surface. Otherwise just the voxels that can be seen are painted.
    bool is_ball = false;

    void move(Brush& brush, Point from, Point to) const;
};

}  // namespace voxwright
