#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "render/slice_frame.hpp"

namespace voxwright {

/// Something that the user has drawn to measure, in patient space.
struct Measurement {
    enum class Shape { ruler, angle, landmark, ellipse, freehand, profile };
    static constexpr std::array<std::string_view, 6> shape_names{"ruler",   "angle",    "landmark",
                                                                 "ellipse", "freehand", "profile"};
    static constexpr std::size_t most_points = 2000;

    Shape shape = Shape::ruler;
    std::string name;
    /// The ends of a ruler or a profile; an angle's end, vertex and other end; a landmark's place; an ellipse's centre
    /// and the ends of its two semi-axes; or the corners of a freehand region, which lie in one plane.
    std::vector<Vector3> points;

    [[nodiscard]] std::string_view shape_name() const { return shape_names.at(static_cast<std::size_t>(shape)); }
    [[nodiscard]] bool is_region() const { return shape == Shape::ellipse || shape == Shape::freehand; }
    /// Whether it has the number of points that its shape takes.
    [[nodiscard]] bool is_complete() const;

    /// Each is empty for the shapes that have none.
    [[nodiscard]] std::optional<double> length() const;
    [[nodiscard]] std::optional<double> degrees() const;
    [[nodiscard]] std::optional<double> area() const;
    /// Whichever of those it has, with its unit.
    [[nodiscard]] std::string size_text(const Grid& grid) const;

    /// An angle's vertex, and otherwise the middle.
    [[nodiscard]] Vector3 centre() const;
    /// Perpendicular to a region, with no fixed length; 0 if the region is a line.
    [[nodiscard]] Vector3 normal() const;
    /// The line to draw. For a region it ends where it begins.
    [[nodiscard]] std::vector<Vector3> outline() const;
    /// The points that can be dragged one by one.
    [[nodiscard]] std::span<const Vector3> handles() const;

    /// Moves one handle, or without one, the whole.
    void move(std::optional<std::size_t> handle, const Vector3& shift);

    bool operator==(const Measurement&) const = default;
};

/// Where the sides of a polygon cross a horizontal line, in rising order. By the even-odd rule, each pair of them
/// bounds a stretch of its inside.
std::vector<double> crossings(const std::vector<Point>& polygon, double y);

/// A measurement with the text that the views write beside it.
struct CaptionedMeasurement {
    Measurement measurement;
    std::string caption;
    bool is_selected = false;
};

/// What the mouse takes hold of.
struct MeasurementGrip {
    std::size_t index = 0;
    /// With none, its outline.
    std::optional<std::size_t> handle;
};

/// Whether a slice shows all of it.
bool lies_in(const Measurement& measurement, const SliceFrame& frame);

/// Keeps them on the same voxels when the grid gets another geometry.
void carry_over(std::span<Measurement> measurements, const Grid& from, const Grid& to);
/// Within `reach` pixels. Handles come before outlines.
std::optional<MeasurementGrip> grip_near(std::span<const Measurement> measurements, const SliceFrame& frame,
                                         Point pixel, double reach);

/// Such as "12.5 mm" or "40 µm".
std::string length_text(double length, const Grid& grid);
/// Such as "12.5 L, 40.0 A, 3.1 S", or for a grid without orientation, plain coordinates.
std::string position_text(const Vector3& position, const Grid& grid);

}  // namespace voxwright
