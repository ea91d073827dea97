#include "render/view.hpp"

#include <algorithm>
#include <cmath>

#include <glm/gtc/quaternion.hpp>

namespace voxwright {

View View::of(const Grid& grid, const Look& look) {
    return {.camera = Camera::facing(grid, Side::anterior),
            .look = look,
            .cursor = {grid.size[0] / 2, grid.size[1] / 2, grid.size[2] / 2}};
}

SliceFrame View::frame(const Grid& grid, Plane plane, const Rectangle& area) const {
    return {grid, plane, cursor_index(), oblique, poses.at(static_cast<std::size_t>(plane)), area};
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
    off_centre = oblique ? glm::clamp(index - centre_of(cursor), -0.5, 0.5) : Vector3{};
}

void View::set_planes(const std::optional<PlaneAxes>& axes) {
    oblique = axes;
    if (!axes) off_centre = {};
}

void View::turn_planes(const Grid& grid, Plane plane, double radians) {
    const PlaneAxes axes = oblique.value_or(plane_axes_of(grid));
    const Vector3 normal = axes[normal_axis_of(plane)];
    const double sense = dot(normal, frame(grid, plane, {0, 0, 1, 1}).inward()) < 0 ? -1 : 1;
    oblique = glm::mat3_cast(glm::angleAxis(sense * radians, normal) * glm::normalize(glm::quat_cast(axes)));
}

void View::step_slice(const Grid& grid, Plane plane, double slices) {
    move_cursor(cursor_index() + frame(grid, plane, {0, 0, 1, 1}).step() * slices, grid);
}

void View::centre_zoomed_slices(const Grid& grid) {
    for (const Plane plane : all_planes) {
        if (pose(plane).zoom <= 1) continue;
        const SliceFrame own = frame(grid, plane, {0, 0, 100, 100});
        const Point pixel = own.pixel_of(cursor_index());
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

}  // namespace voxwright
