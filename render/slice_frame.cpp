#include "render/slice_frame.hpp"

#include <algorithm>
#include <cmath>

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

double extent(const Grid& grid, int axis) {
    return static_cast<double>(grid.size[axis]) * grid.spacing[axis];
}

}  // namespace

SliceAxes::SliceAxes(const Grid& grid, Plane plane) {
    const std::array<int, 3> nearest = nearest_axes(grid);
    const int rightward = plane == Plane::sagittal ? 1 : 0;
    const int vertical = plane == Plane::axial ? 1 : 2;
    across = nearest[rightward];
    down = nearest[vertical];
    through = 3 - across - down;
    across_reversed = grid.axes[across][rightward] < 0;
    // The back is at the bottom of an axial view, and the head at the top of the others.
    down_reversed = (grid.axes[down][vertical] < 0) == (plane == Plane::axial);
}

Plane plane_through(const Grid& grid, int axis) {
    return *std::ranges::find(all_planes, axis, [&](Plane plane) { return SliceAxes(grid, plane).through; });
}

SliceFrame::SliceFrame(const Grid& grid, Plane plane, std::int64_t slice, const SlicePose& pose, const Rectangle& area)
    : axes_(grid, plane),
      area_(area),
      scale_(pose.zoom * std::min(area.width / extent(grid, axes_.across), area.height / extent(grid, axes_.down))),
      middle_pixel_{area.centre().x + pose.shift.x * scale_, area.centre().y + pose.shift.y * scale_},
      pixels_per_voxel_{scale_ * grid.spacing[axes_.across] * (axes_.across_reversed ? -1 : 1),
                        scale_ * grid.spacing[axes_.down] * (axes_.down_reversed ? -1 : 1)} {
    for (int axis = 0; axis < 3; ++axis) middle_[axis] = static_cast<double>(grid.size[axis] - 1) / 2;
    middle_[axes_.through] = static_cast<double>(slice);
}

Vector3 SliceFrame::index_at(Point pixel) const {
    Vector3 index = middle_;
    index[axes_.across] += (pixel.x - middle_pixel_.x) / pixels_per_voxel_.x;
    index[axes_.down] += (pixel.y - middle_pixel_.y) / pixels_per_voxel_.y;
    return index;
}

Point SliceFrame::pixel_of(const Vector3& index) const {
    return {middle_pixel_.x + (index[axes_.across] - middle_[axes_.across]) * pixels_per_voxel_.x,
            middle_pixel_.y + (index[axes_.down] - middle_[axes_.down]) * pixels_per_voxel_.y};
}

}  // namespace voxwright
