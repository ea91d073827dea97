#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/grid.hpp"
#include "render/slice_frame.hpp"

namespace voxwright {

/// The side of the patient that the camera looks from.
enum class Side { anterior, posterior, left, right, superior, inferior };

inline constexpr std::array<std::string_view, 6> side_names{"anterior", "posterior", "left",
                                                            "right",    "superior",  "inferior"};

/// An orbit camera in patient space, which rotates about its target.
struct Camera {
    /// The tangent of half the field of view, across the picture's shorter side.
    static constexpr double usual_half_view = 0.22;

    Vector3 target{};
    /// Unit vectors: from the target to the eye, and up in the picture.
    Vector3 back{0, -1, 0};
    Vector3 up{0, 0, 1};
    double distance = 1;
    double half_view = usual_half_view;
    /// Orthographic projection, at the scale that the perspective view has at the target.
    bool is_parallel = false;

    /// Centres the whole grid, so that it just fits a square picture.
    static Camera facing(const Grid& grid, Side side);

    /// Like `facing`, but keeps this camera's projection.
    [[nodiscard]] Camera turned_to(const Grid& grid, Side side) const;
    /// The length that the picture's shorter side spans at the target.
    [[nodiscard]] double span() const { return 2 * half_view * distance; }
    /// Projects a position to a pixel. Returns nothing if it is behind the eye.
    [[nodiscard]] std::optional<Point> pixel_of(const Vector3& position, const Rectangle& area) const;
    /// The same as a matrix. It takes a position to (x, y, 0, w), whose pixel is (x / w, y / w) if w is positive.
    [[nodiscard]] glm::dmat4 projection(const Rectangle& area) const;
    [[nodiscard]] Vector3 right() const { return cross(up, back); }
    [[nodiscard]] Vector3 eye() const { return target + back * distance; }

    /// The patient axis that is vertical in the picture, or `up` if the camera is rolled.
    [[nodiscard]] Vector3 upright() const;

    /// The volume turns as if dragged rightward and downward by these angles, in radians.
    void orbit(double rightward, double downward);
    /// Turntable rotation: like `orbit`, but rotates sideways about `upright`, so that the view never rolls.
    void orbit_upright(double rightward, double downward);
    /// Moves the volume by these fractions of the picture's shorter side.
    void pan(double rightward, double downward);
    /// Changes the field of view, and adjusts the distance so that objects at the target keep their size.
    void set_half_view(double wanted);
    /// Once a perspective camera is close to its target, it flies forward and moves the target with it.
    void zoom(double factor, const Grid& grid);

    bool operator==(const Camera&) const = default;
};

/// The outer corners of a grid. Bit i of an index is set at the far end of axis i.
std::array<Vector3, 8> corners_of(const Grid& grid);

double longest_side(const Grid& grid);

}  // namespace voxwright
