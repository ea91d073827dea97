#include "render/view.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

View View::of(const Grid& grid, const Look& look) {
    return {.camera = Camera::facing(grid, Side::anterior),
            .look = look,
            .cursor = {grid.size[0] / 2, grid.size[1] / 2, grid.size[2] / 2}};
}

SliceFrame View::frame(const Grid& grid, Plane plane, const Rectangle& area) const {
    return {grid, plane, cursor[SliceAxes(grid, plane).through], poses.at(static_cast<std::size_t>(plane)), area};
}

void View::reset_poses(const Grid& grid) {
    camera = camera.turned_to(grid, Side::anterior);
    poses = {};
}

std::int64_t View::slab_reach(const Grid& grid, int axis) const {
    return std::llround(std::min(std::floor(slab_thickness / 2 / grid.spacing[axis]), centre_of(grid.size)[axis]));
}

void View::move_cursor(const Vector3& index, const Grid& grid) {
    for (int axis = 0; axis < 3; ++axis) {
        cursor[axis] = std::clamp<std::int64_t>(std::llround(index[axis]), 0, grid.size[axis] - 1);
    }
}

void View::centre_zoomed_slices(const Grid& grid) {
    for (const Plane plane : all_planes) {
        if (pose(plane).zoom <= 1) continue;
        const SliceFrame own = frame(grid, plane, {0, 0, 100, 100});
        const Point pixel = own.pixel_of(centre_of(cursor));
        pose(plane).pan({own.area().centre().x - pixel.x, own.area().centre().y - pixel.y}, own.pixels_per_length());
    }
}

void View::zoom_slice(const Grid& grid, Plane plane, const Rectangle& area, Point fixed, double factor) {
    const Vector3 index = frame(grid, plane, area).index_at(fixed);
    pose(plane).zoom = std::clamp(pose(plane).zoom * factor, 0.5,
                                  std::max(200.0, centre_of(grid.size)[SliceAxes(grid, plane).across] / 4));
    const SliceFrame zoomed = frame(grid, plane, area);
    const Point moved = zoomed.pixel_of(index);
    pose(plane).pan({fixed.x - moved.x, fixed.y - moved.y}, zoomed.pixels_per_length());
}

void View::adjust_window(double widening, double raising) {
    const double level = look.window.at(0.5 + raising);
    // The shaders work in float.
    const double width = std::clamp(look.window.width() * widening, std::max(1e-6 * std::abs(level), 1e-30), 1e38);
    look.window = {level - width / 2, level + width / 2};
}

}  // namespace voxwright
