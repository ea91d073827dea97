#include "app/session/surface_brush.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

namespace {

/// Points that fill a circle densely enough to hit every voxel.
std::vector<Point> patch_around(Point centre, double pixel_radius, double radius_in_voxels) {
    const int reach = std::clamp(static_cast<int>(std::ceil(2 * radius_in_voxels)), 1, 40);
    std::vector<Point> pixels;
    for (int y = -reach; y <= reach; ++y) {
        for (int x = -reach; x <= reach; ++x) {
            if (x * x + y * y <= reach * reach)
                pixels.push_back({centre.x + pixel_radius * x / reach, centre.y + pixel_radius * y / reach});
        }
    }
    return pixels;
}

}  // namespace

void SurfaceBrush::move(Brush& brush, Point from, Point to) const {
    const int steps =
        std::min(static_cast<int>(2 * std::hypot(to.x - from.x, to.y - from.y) / std::max(pixel_radius, 1.0)), 2000) +
        1;
    std::vector<Point> path;
    for (int step = 0; step <= steps; ++step)
        path.push_back({std::lerp(from.x, to.x, 1.0 * step / steps), std::lerp(from.y, to.y, 1.0 * step / steps)});
    const auto distance = [&](const Hit& a, const Hit& b) {
        return glm::distance(grid.position_of(a.index), grid.position_of(b.index));
    };
    const auto centres = pick(path);
    for (std::size_t i = 1; i < path.size(); ++i) {
        const std::optional<Hit>& centre = centres[i];
        const std::optional<Hit>& before = centres[i - 1];
        if (!centre) continue;
        if (is_ball) {
            // At a silhouette edge the depth jumps, and the voxels in between must not be painted.
            if (!before || distance(*before, *centre) > 3 * radius) brush.lift();
            brush.move_to(centre->index);
            continue;
        }
        for (const auto& hit : pick(patch_around(path[i], pixel_radius, radius / glm::compMin(grid.spacing)))) {
            if (hit && distance(*hit, *centre) <= radius + glm::compMax(grid.spacing)) brush.dot_at(hit->index);
        }
    }
}

}  // namespace voxwright
