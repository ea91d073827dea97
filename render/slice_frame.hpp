#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "core/grid.hpp"
#include "core/volume.hpp"

namespace voxwright {

enum class Plane { axial, coronal, sagittal };

inline constexpr std::array all_planes{Plane::axial, Plane::coronal, Plane::sagittal};

/// In pixels from the top left corner.
struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

inline double distance_between(Point a, Point b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}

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

/// The grid that the slice views and the strokes lie on: the original's, whatever steps have done to it since.
Grid view_grid(const Header& header);

/// The directions that stand for left, posterior and superior in oblique slices, as orthonormal columns.
using PlaneAxes = glm::dmat3;

/// The axes whose planes are those of a grid's voxels, or for a sheared grid, whose axial plane is.
PlaneAxes plane_axes_of(const Grid& grid);

/// The least rotation of some axes that makes one of their planes perpendicular to `normal`.
PlaneAxes planes_along(const Vector3& normal, const PlaneAxes& axes);

/// The column of `PlaneAxes` that a plane is perpendicular to.
constexpr int normal_axis_of(Plane plane) {
    return 2 - static_cast<int>(plane);
}

/// A plane through a grid, in its indices.
struct SlicePlane {
    Vector3 index{};
    /// Its dot product with a difference of indices is the distance between them across the plane.
    Vector3 normal{0, 0, 1};

    /// The slice with this index along an axis.
    static SlicePlane across(int axis, double slice);

    [[nodiscard]] double distance_of(const Vector3& other) const { return dot(normal, other - index); }
    /// The plane passes through the voxels whose centres are nearer than this.
    [[nodiscard]] double half_voxel() const { return glm::compAdd(glm::abs(normal)) / 2; }
    [[nodiscard]] bool meets(const Index3& voxel) const {
        // A plane between two voxels meets just one, the one that the slice views show.
        const double distance = distance_of(centre_of(voxel)) * (glm::compAdd(normal) < 0 ? -1 : 1);
        return distance > -half_voxel() && distance <= half_voxel();
    }
    /// The axis of the grid that is most nearly perpendicular to it.
    [[nodiscard]] int steepest_axis() const;
};

/// Maps between the pixels of one slice view and voxel indices, where whole numbers are voxel centres. Each slice is
/// turned within its plane, so that the patient's axes stand upright.
class SliceFrame {
public:
    /// Without `oblique`, the slice is the plane of voxels that holds `cursor`.
    SliceFrame(const Grid& grid, Plane plane, const Vector3& cursor, const std::optional<PlaneAxes>& oblique,
               const SlicePose& pose, const Rectangle& area);

    [[nodiscard]] const Grid& grid() const { return grid_; }
    /// For an oblique slice, the nearest.
    [[nodiscard]] const SliceAxes& axes() const { return axes_; }
    [[nodiscard]] const Rectangle& area() const { return area_; }
    [[nodiscard]] bool is_oblique() const { return is_oblique_; }
    [[nodiscard]] const SlicePlane& plane() const { return plane_; }
    [[nodiscard]] double pixels_per_length() const { return scale_; }
    /// The angle between the slice and the anatomical plane.
    [[nodiscard]] double tilt_degrees() const { return tilt_degrees_; }

    /// Unit vectors in patient space. The third points into the screen.
    [[nodiscard]] const Vector3& rightward() const { return rightward_; }
    [[nodiscard]] const Vector3& downward() const { return downward_; }
    [[nodiscard]] Vector3 inward() const { return cross(rightward_, downward_); }
    /// From one slice to the next, in indices. It is one voxel long.
    [[nodiscard]] const Vector3& step() const { return step_; }
    /// How many slices lie to each side within a slab of this thickness.
    [[nodiscard]] int slab_reach(double thickness) const;

    [[nodiscard]] Vector3 index_at(Point pixel) const;
    [[nodiscard]] Point pixel_of(const Vector3& index) const;
    /// The same for positions in patient space.
    [[nodiscard]] Vector3 position_at(Point pixel) const { return grid_.position_of(index_at(pixel)); }
    [[nodiscard]] Point pixel_at(const Vector3& position) const { return pixel_of(grid_.index_of(position)); }
    /// That as a matrix, which takes a position to its pixel, its distance from the slice, and 1.
    [[nodiscard]] glm::dmat4 projection() const;
    /// Whether a position is at most half a voxel off the slice.
    [[nodiscard]] bool holds(const Vector3& position) const {
        return std::abs(plane_.distance_of(grid_.index_of(position))) < plane_.half_voxel();
    }

private:
    void turn_upright(Plane plane, Vector3 normal);
    void tilt(Plane plane, const Vector3& cursor, const PlaneAxes& oblique);

    Grid grid_;
    SliceAxes axes_;
    Rectangle area_;
    bool is_oblique_ = false;
    /// Its index is the point that lies at `middle_pixel_`.
    SlicePlane plane_;
    Point middle_pixel_;
    double scale_ = 1;
    double tilt_degrees_ = 0;
    Vector3 rightward_{}, downward_{}, step_{};
    /// The differences of indices that one unit of length rightward and downward make.
    Vector3 right_in_indices_{}, down_in_indices_{};
};

}  // namespace voxwright
