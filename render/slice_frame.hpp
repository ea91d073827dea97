#pragma once

#include <array>
#include <string>

#include "core/grid.hpp"

namespace voxwright {

enum class Plane { axial, coronal, sagittal };

inline constexpr std::array all_planes{Plane::axial, Plane::coronal, Plane::sagittal};

/// In pixels from the top left corner.
struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

struct Rectangle {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    [[nodiscard]] bool contains(Point point) const {
        return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
    }
    /// The column at a fraction of the width.
    [[nodiscard]] int x_at(double share) const { return x + static_cast<int>(share * width); }
    [[nodiscard]] Point centre() const { return {x + width / 2.0, y + height / 2.0}; }
};

/// How far the user has zoomed and panned one slice view. The shift is in the grid's unit of length.
struct SlicePose {
    double zoom = 1;
    Point shift;

    void pan(Point pixels, double pixels_per_length) {
        shift = {shift.x + pixels.x / pixels_per_length, shift.y + pixels.y / pixels_per_length};
    }
};

/// Which of a grid's axes run rightward, downward and through a slice view. They are those nearest to the patient's
/// axes, in radiological convention, so that a view always shows whole voxels.
struct SliceAxes {
    int across = 0;
    int down = 1;
    int through = 2;

    SliceAxes(const Grid& grid, Plane plane);
};

/// The plane whose view looks along `axis` of the grid.
Plane plane_through(const Grid& grid, int axis);

/// Maps between the pixels of one slice view and voxel indices, where whole numbers are voxel centres. An oblique or
/// sheared slice is turned within its plane, so that the patient's axes stand upright.
class SliceFrame {
public:
    SliceFrame(const Grid& grid, Plane plane, std::int64_t slice, const SlicePose& pose, const Rectangle& area);

    [[nodiscard]] const SliceAxes& axes() const { return axes_; }
    [[nodiscard]] const Rectangle& area() const { return area_; }
    [[nodiscard]] double pixels_per_length() const { return scale_; }
    /// The angle between the slice and the anatomical plane.
    [[nodiscard]] double tilt_degrees() const { return tilt_degrees_; }
    [[nodiscard]] Vector3 index_at(Point pixel) const;
    [[nodiscard]] Point pixel_of(const Vector3& index) const;

private:
    SliceAxes axes_;
    Rectangle area_;
    double scale_ = 1;
    double tilt_degrees_ = 0;
    Vector3 middle_{};
    Point middle_pixel_;
    /// The displacement from one voxel to the next along both axes, in the grid's unit.
    Point across_step_, down_step_;
};

}  // namespace voxwright
