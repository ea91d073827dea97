#include "render/slice_frame.hpp"

#include <algorithm>
#include <cmath>

#include <glm/gtc/quaternion.hpp>

namespace voxwright {

namespace {

/// For the patient's x, y and z, the nearest axis of the grid.
std::array<int, 3> nearest_axes(const Grid& grid) {
    std::array<int, 3> order{0, 1, 2};
    std::array<int, 3> best = order;
    double best_fit = 0;
    do {
        double fit = 0;
        for (int i = 0; i < 3; ++i) fit += std::abs(grid.axes[order[i]][i]);
        if (fit > best_fit) best = order;
        best_fit = std::max(best_fit, fit);
    } while (std::ranges::next_permutation(order).found);
    return best;
}

/// The patient's directions that run rightward and downward. The back is at the bottom of an axial view, and the head
/// at the top of the others.
std::array<Vector3, 2> patient_ways(Plane plane) {
    return {plane == Plane::sagittal ? Vector3{0, 1, 0} : Vector3{1, 0, 0},
            plane == Plane::axial ? Vector3{0, 1, 0} : Vector3{0, 0, -1}};
}

}  // namespace

SliceAxes::SliceAxes(const Grid& grid, Plane plane) {
    const std::array<int, 3> nearest = nearest_axes(grid);
    const int rightward = plane == Plane::sagittal ? 1 : 0;
    const int vertical = plane == Plane::axial ? 1 : 2;
    across = nearest[rightward];
    down = nearest[vertical];
    through = 3 - across - down;
}

Plane plane_through(const Grid& grid, int axis) {
    return *std::ranges::find(all_planes, axis, [&](Plane plane) { return SliceAxes(grid, plane).through; });
}

Grid view_grid(const Header& header) {
    return header.resliced_from.value_or(header.original_grid());
}

PlaneAxes plane_axes_of(const Grid& grid) {
    const std::array<int, 3> nearest = nearest_axes(grid);
    const auto along = [&](int axis) {
        const Vector3& way = grid.axes[nearest.at(axis)];
        return way[axis] < 0 ? -way : way;
    };
    const Vector3 superior = glm::normalize(cross(along(0), along(1)));
    return {along(0), cross(superior, along(0)), superior};
}

PlaneAxes planes_along(const Vector3& normal, const PlaneAxes& axes) {
    const Vector3& nearest = axes[SlicePlane{.normal = normal * axes}.steepest_axis()];
    return glm::mat3_cast(glm::dquat(nearest, glm::normalize(dot(normal, nearest) < 0 ? -normal : normal))) * axes;
}

SlicePlane SlicePlane::across(int axis, double slice) {
    SlicePlane plane{.normal = {}};
    plane.index[axis] = slice;
    plane.normal[axis] = 1;
    return plane;
}

int SlicePlane::steepest_axis() const {
    const std::array<double, 3> parts = as_array(glm::abs(normal));
    return static_cast<int>(std::ranges::max_element(parts) - parts.begin());
}

SliceFrame::SliceFrame(const Grid& grid, Plane plane, const Vector3& cursor, const std::optional<PlaneAxes>& oblique,
                       const SlicePose& pose, const Rectangle& area)
    : grid_(grid), axes_(grid, plane), area_(area), plane_(SlicePlane::across(axes_.through, 0)), step_(plane_.normal) {
    const Vector3 across = grid.steps()[axes_.across];
    const Vector3 down = grid.steps()[axes_.down];
    turn_upright(plane, glm::normalize(cross(across, down)));
    const Vector3 size = centre_of(grid.size);
    plane_.index = (size - 1.0) * 0.5;
    plane_.index[axes_.through] = std::round(cursor[axes_.through]);
    // Rounding must not lead out of the slice.
    right_in_indices_[axes_.through] = down_in_indices_[axes_.through] = 0;

    // Tilting keeps this scale, so that the picture does not pump while the crosshair turns.
    const auto extent = [&](const Vector3& way) {
        return std::abs(dot(across, way)) * size[axes_.across] + std::abs(dot(down, way)) * size[axes_.down];
    };
    scale_ = pose.zoom * std::min(area.width / extent(rightward_), area.height / extent(downward_));
    middle_pixel_ = {area.centre().x + pose.shift.x * scale_, area.centre().y + pose.shift.y * scale_};
    if (oblique) tilt(plane, cursor, *oblique);
}

void SliceFrame::turn_upright(Plane plane, Vector3 normal) {
    const auto [patient_right, patient_down] = patient_ways(plane);
    const Vector3 patient_normal = cross(patient_right, patient_down);
    if (dot(normal, patient_normal) < 0) normal = -normal;
    tilt_degrees_ = glm::degrees(std::acos(std::min(dot(normal, patient_normal), 1.0)));
    const bool faces_sideways = std::abs(dot(patient_right, normal)) > 0.999;
    rightward_ = glm::normalize(faces_sideways ? cross(patient_down, normal)
                                               : patient_right - normal * dot(patient_right, normal));
    downward_ = cross(normal, rightward_);
    const glm::dmat3 to_indices = glm::inverse(grid_.steps());
    right_in_indices_ = to_indices * rightward_;
    down_in_indices_ = to_indices * downward_;
}

void SliceFrame::tilt(Plane plane, const Vector3& cursor, const PlaneAxes& oblique) {
    is_oblique_ = true;
    turn_upright(plane, oblique[normal_axis_of(plane)]);
    plane_ = {cursor, inward() * grid_.steps()};
    const Vector3 through = glm::inverse(grid_.steps()) * inward();
    const Vector3 middle = (centre_of(grid_.size) - 1.0) * 0.5;
    plane_.index = middle - through * plane_.distance_of(middle);

    const int steepest = plane_.steepest_axis();
    if (steepest != axes_.through) std::swap(axes_.through, steepest == axes_.across ? axes_.across : axes_.down);
    step_ = glm::normalize(plane_.normal[steepest] < 0 ? -through : through);
}

int SliceFrame::slab_reach(double thickness) const {
    const double slices = std::floor(thickness / 2 / glm::length(grid_.steps() * step_));
    return static_cast<int>(std::min(slices, dot(centre_of(grid_.size), glm::abs(step_))));
}

glm::dmat4 SliceFrame::projection() const {
    const Vector3 corner = position_at({});
    const auto row = [&](const Vector3& direction) { return glm::dvec4(direction, -dot(direction, corner)); };
    return glm::transpose(
        glm::dmat4(scale_ * row(rightward_), scale_ * row(downward_), row(inward()), glm::dvec4(0, 0, 0, 1)));
}

Vector3 SliceFrame::index_at(Point pixel) const {
    return plane_.index +
           (right_in_indices_ * (pixel.x - middle_pixel_.x) + down_in_indices_ * (pixel.y - middle_pixel_.y)) / scale_;
}

Point SliceFrame::pixel_of(const Vector3& index) const {
    Vector3 way = index - plane_.index;
    // The slices of a sheared grid lie voxel over voxel.
    if (!is_oblique_) way[axes_.through] = 0;
    way = grid_.steps() * way * scale_;
    return {middle_pixel_.x + dot(way, rightward_), middle_pixel_.y + dot(way, downward_)};
}

}  // namespace voxwright
