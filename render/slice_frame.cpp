#include "render/slice_frame.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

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

SliceFrame::SliceFrame(const Grid& grid, Plane plane, std::int64_t slice, const SlicePose& pose, const Rectangle& area)
    : axes_(grid, plane), area_(area) {
    const Vector3 across = grid.steps()[axes_.across];
    const Vector3 down = grid.steps()[axes_.down];
    const auto [patient_right, patient_down] = patient_ways(plane);
    const Vector3 patient_normal = cross(patient_right, patient_down);
    Vector3 normal = glm::normalize(cross(across, down));
    if (dot(normal, patient_normal) < 0) normal = -normal;
    tilt_degrees_ = std::acos(std::min(dot(normal, patient_normal), 1.0)) * 180 / std::numbers::pi;
    const Vector3 rightward = glm::normalize(patient_right - normal * (0.999999 * dot(patient_right, normal)));
    const Vector3 downward = cross(normal, rightward);
    across_step_ = {dot(across, rightward), dot(across, downward)};
    down_step_ = {dot(down, rightward), dot(down, downward)};

    const Vector3 size = centre_of(grid.size);
    const auto extent = [&](double Point::*way) {
        return std::abs(across_step_.*way) * size[axes_.across] + std::abs(down_step_.*way) * size[axes_.down];
    };
    scale_ = pose.zoom * std::min(area.width / extent(&Point::x), area.height / extent(&Point::y));
    middle_pixel_ = {area.centre().x + pose.shift.x * scale_, area.centre().y + pose.shift.y * scale_};
    middle_ = (size - 1.0) * 0.5;
    middle_[axes_.through] = static_cast<double>(slice);
}

Vector3 SliceFrame::index_at(Point pixel) const {
    const Point way{(pixel.x - middle_pixel_.x) / scale_, (pixel.y - middle_pixel_.y) / scale_};
    const double determinant = across_step_.x * down_step_.y - across_step_.y * down_step_.x;
    Vector3 index = middle_;
    index[axes_.across] += (way.x * down_step_.y - way.y * down_step_.x) / determinant;
    index[axes_.down] += (way.y * across_step_.x - way.x * across_step_.y) / determinant;
    return index;
}

Point SliceFrame::pixel_of(const Vector3& index) const {
    const Vector3 way = (index - middle_) * scale_;
    return {middle_pixel_.x + way[axes_.across] * across_step_.x + way[axes_.down] * down_step_.x,
            middle_pixel_.y + way[axes_.across] * across_step_.y + way[axes_.down] * down_step_.y};
}

}  // namespace voxwright
