#pragma once

#include <array>
#include <string_view>

#include "core/grid.hpp"

namespace voxwright {

/// Where the camera stands.
enum class Side { anterior, posterior, left, right, superior, inferior };

inline constexpr std::array<std::string_view, 6> side_names{"anterior", "posterior", "left",
                                                            "right",    "superior",  "inferior"};

/// A perspective camera in patient space that turns about its target.
struct Camera {
    /// The tangent of half the field of view, across the picture's shorter side.
    static constexpr double half_view = 0.22;

    Vector3 target{};
    /// Unit vectors: from the target to the eye, and up in the picture.
    Vector3 back{0, -1, 0};
    Vector3 up{0, 0, 1};
    double distance = 1;

    /// Centres the whole grid, so that it just fits a square picture.
    static Camera facing(const Grid& grid, Side side);

    [[nodiscard]] Vector3 right() const { return cross(up, back); }
    [[nodiscard]] Vector3 eye() const { return difference(target, scaled(back, -distance)); }

    /// The volume turns as if dragged rightward and downward by these angles, in radians.
    void orbit(double rightward, double downward);
    /// The volume moves by these shares of the picture's shorter side.
    void pan(double rightward, double downward);
    /// Stays between a close look at a few voxels and a far look at all of `grid`.
    void zoom(double factor, const Grid& grid);

    bool operator==(const Camera&) const = default;
};

/// The outer corners of a grid. Bit i of an index is set at the far end of axis i.
std::array<Vector3, 8> corners_of(const Grid& grid);

double longest_side(const Grid& grid);

}  // namespace voxwright
