#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/grid.hpp"
#include "render/slice_frame.hpp"

namespace voxwright {

/// Where the camera stands.
enum class Side { anterior, posterior, left, right, superior, inferior };

inline constexpr std::array<std::string_view, 6> side_names{"anterior", "posterior", "left",
                                                            "right",    "superior",  "inferior"};

/// A camera in patient space that turns about its target.
struct Camera {
    /// The tangent of half the field of view, across the picture's shorter side.
    static constexpr double usual_half_view = 0.22;

    Vector3 target{};
    /// Unit vectors: from the target to the eye, and up in the picture.
    Vector3 back{0, -1, 0};
    Vector3 up{0, 0, 1};
    double distance = 1;
    double half_view = usual_half_view;
    /// The picture is then as wide everywhere as it is at the target.
    bool is_parallel = false;

    /// Centres the whole grid, so that it just fits a square picture.
    static Camera facing(const Grid& grid, Side side);

    /// The same with this camera's projection.
    [[nodiscard]] Camera turned_to(const Grid& grid, Side side) const;
    /// The length that the picture's shorter side spans at the target.
    [[nodiscard]] double span() const { return 2 * half_view * distance; }
    /// Where a position shows, unless it lies behind the eye.
    [[nodiscard]] std::optional<Point> pixel_of(const Vector3& position, const Rectangle& area) const;
    [[nodiscard]] Vector3 right() const { return cross(up, back); }
    [[nodiscard]] Vector3 eye() const { return difference(target, scaled(back, -distance)); }

    /// The patient's axis that stands upright in the picture, or if the camera is rolled, `up`.
    [[nodiscard]] Vector3 upright() const;

    /// The volume turns as if dragged rightward and downward by these angles, in radians.
    void orbit(double rightward, double downward);
    /// The same, but sideways about `upright`, so that nothing comes to lean.
    void orbit_upright(double rightward, double downward);
    /// The volume moves by these shares of the picture's shorter side.
    void pan(double rightward, double downward);
    /// What is at the target keeps its size.
    void set_half_view(double wanted);
    /// Once it is close to the target, a perspective camera flies on, and takes the target along.
    void zoom(double factor, const Grid& grid);

    bool operator==(const Camera&) const = default;
};

/// The outer corners of a grid. Bit i of an index is set at the far end of axis i.
std::array<Vector3, 8> corners_of(const Grid& grid);

double longest_side(const Grid& grid);

}  // namespace voxwright
