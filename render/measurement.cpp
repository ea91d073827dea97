#include "render/measurement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/table.hpp"

namespace voxwright {

namespace {

double distance_from_segment(Point pixel, Point from, Point to) {
    const Point way{to.x - from.x, to.y - from.y};
    const double along =
        ((pixel.x - from.x) * way.x + (pixel.y - from.y) * way.y) / std::max(way.x * way.x + way.y * way.y, 1e-9);
    const double share = std::clamp(along, 0.0, 1.0);
    return distance_between(pixel, {from.x + share * way.x, from.y + share * way.y});
}

/// By the even-odd rule, so that a line which crosses itself encloses what it seems to. Between the heights of two
/// corners the width changes linearly, unless sides cross there.
double enclosed_area(const std::vector<Vector3>& corners, const Vector3& normal) {
    if (glm::length(normal) == 0) return 0;
    const Vector3 unit = glm::normalize(normal);
    const Vector3 right = glm::normalize(cross(std::abs(unit.x) < 0.7 ? Vector3{1, 0, 0} : Vector3{0, 1, 0}, unit));
    std::vector<Point> polygon(corners.size());
    std::ranges::transform(corners, polygon.begin(), [&](const Vector3& corner) {
        return Point{dot(corner, right), dot(corner, cross(unit, right))};
    });
    std::vector<double> heights(corners.size());
    std::ranges::transform(polygon, heights.begin(), &Point::y);
    std::ranges::sort(heights);
    const int strips = std::max(256 / static_cast<int>(corners.size()), 1);
    double area = 0;
    for (std::size_t i = 1; i < heights.size(); ++i) {
        const double height = (heights[i] - heights[i - 1]) / strips;
        for (int strip = 0; strip < strips; ++strip) {
            const std::vector<double> ends = crossings(polygon, heights[i - 1] + (strip + 0.5) * height);
            for (std::size_t end = 1; end < ends.size(); end += 2) area += (ends[end] - ends[end - 1]) * height;
        }
    }
    return area;
}

std::string area_text(double area, const Grid& grid) {
    if (!grid.physical) return fmt::format("{:.5g} voxels²", area);
    return area < 0.1 || TableUnit::suited_to(grid).name == "um" ? fmt::format("{:.5g} µm²", 1e6 * area)
                                                                 : fmt::format("{:.5g} mm²", area);
}

}  // namespace

std::vector<double> crossings(const std::vector<Point>& polygon, double y) {
    std::vector<double> found;
    for (Point from = polygon.back(); const Point& to : polygon) {
        if ((from.y > y) != (to.y > y)) found.push_back(std::lerp(from.x, to.x, (y - from.y) / (to.y - from.y)));
        from = to;
    }
    std::ranges::sort(found);
    return found;
}

bool Measurement::is_complete() const {
    if (shape == Shape::freehand) return points.size() >= 3 && points.size() <= most_points;
    if (shape == Shape::landmark) return points.size() == 1;
    return points.size() == (shape == Shape::ruler || shape == Shape::profile ? 2 : 3);
}

std::optional<double> Measurement::length() const {
    if (shape != Shape::ruler && shape != Shape::profile) return std::nullopt;
    return glm::distance(points.front(), points.back());
}

std::optional<double> Measurement::degrees() const {
    if (shape != Shape::angle || !is_complete()) return std::nullopt;
    const Vector3 first = points[0] - points[1];
    const Vector3 second = points[2] - points[1];
    return glm::degrees(std::atan2(glm::length(cross(first, second)), dot(first, second)));
}

Vector3 Measurement::normal() const {
    Vector3 longest{};
    for (std::size_t i = 2; i < points.size(); ++i) {
        for (const std::size_t other : {i - 1, (i + 1) / 2}) {
            const Vector3 own = cross(points[other] - points[0], points[i] - points[0]);
            if (dot(own, own) > dot(longest, longest)) longest = own;
        }
    }
    return longest;
}

std::optional<double> Measurement::area() const {
    if (!is_region()) return std::nullopt;
    return shape == Shape::ellipse ? std::numbers::pi * glm::length(normal()) : enclosed_area(points, normal());
}

std::string Measurement::size_text(const Grid& grid) const {
    if (const auto own = length()) return length_text(*own, grid);
    if (const auto own = degrees()) return fmt::format("{:.1f}°", *own);
    if (const auto own = area()) return area_text(*own, grid);
    return "";
}

Vector3 Measurement::centre() const {
    if (shape == Shape::ellipse) return points.front();
    if (shape == Shape::angle) return points.at(1);
    return std::accumulate(points.begin(), points.end(), Vector3{}) / static_cast<double>(points.size());
}

std::vector<Vector3> Measurement::outline() const {
    if (shape != Shape::ellipse) {
        std::vector<Vector3> line = points;
        if (is_region()) line.push_back(points.front());
        return line;
    }
    constexpr int sides = 96;
    std::vector<Vector3> line(sides + 1);
    for (int corner = 0; corner <= sides; ++corner) {
        const double angle = 2 * std::numbers::pi * corner / sides;
        line[corner] =
            points[0] + (points[1] - points[0]) * std::cos(angle) + (points[2] - points[0]) * std::sin(angle);
    }
    return line;
}

std::span<const Vector3> Measurement::handles() const {
    return shape == Shape::freehand ? std::span<const Vector3>() : points;
}

void Measurement::move(std::optional<std::size_t> handle, const Vector3& shift) {
    if (!handle || (shape == Shape::ellipse && *handle == 0)) {
        for (Vector3& point : points) point += shift;
        return;
    }
    const Vector3 moved = points.at(*handle) + shift;
    if (shape == Shape::ellipse) {
        // The other semi-axis keeps its length, and turns along.
        Vector3& other = points.at(3 - *handle);
        const Vector3 across = cross(normal(), moved - points[0]) * (*handle == 1 ? 1.0 : -1.0);
        if (glm::length(across) == 0) return;
        other = points[0] + glm::normalize(across) * glm::distance(other, points[0]);
    }
    points[*handle] = moved;
}

void carry_over(std::span<Measurement> measurements, const Grid& from, const Grid& to) {
    if (from == to) return;
    for (Measurement& measurement : measurements) {
        for (Vector3& point : measurement.points) point = to.position_of(from.index_of(point));
    }
}

bool lies_in(const Measurement& measurement, const SliceFrame& frame) {
    return std::ranges::all_of(measurement.outline(), [&](const Vector3& point) { return frame.holds(point); });
}

std::optional<MeasurementGrip> grip_near(std::span<const Measurement> measurements, const SliceFrame& frame,
                                         Point pixel, double reach) {
    std::optional<MeasurementGrip> on_outline;
    for (std::size_t index = measurements.size(); index-- > 0;) {
        const Measurement& own = measurements[index];
        const bool is_whole = lies_in(own, frame);
        if (own.is_region() && !is_whole) continue;
        for (std::size_t handle = 0; handle < own.handles().size(); ++handle) {
            const Vector3& point = own.points[handle];
            if (frame.holds(point) && distance_between(frame.pixel_at(point), pixel) <= reach)
                return MeasurementGrip{index, handle};
        }
        const std::vector<Vector3> line = own.outline();
        for (std::size_t i = 1; is_whole && i < line.size(); ++i) {
            if (distance_from_segment(pixel, frame.pixel_at(line[i - 1]), frame.pixel_at(line[i])) <= reach)
                on_outline = on_outline.value_or(MeasurementGrip{index});
        }
    }
    return on_outline;
}

std::string length_text(double length, const Grid& grid) {
    if (!grid.physical) return fmt::format("{:.4g} voxels", length);
    if (length >= 0.9995 && TableUnit::suited_to(grid).name == "um") return fmt::format("{:.0f} µm", 1000 * length);
    return length < 1 ? fmt::format("{:.3g} µm", 1000 * length) : fmt::format("{:.4g} mm", length);
}

std::string position_text(const Vector3& position, const Grid& grid) {
    const TableUnit unit = TableUnit::suited_to(grid);
    // Enough digits to tell neighbouring voxels apart.
    const int decimals =
        std::clamp(static_cast<int>(std::ceil(-std::log10(glm::compMin(grid.spacing) * unit.factor))), 1, 9);
    std::array<std::string, 3> parts;
    for (int axis = 0; axis < 3; ++axis) {
        const double value = position[axis] * unit.factor;
        parts.at(axis) = grid.oriented
                             ? fmt::format("{:.{}f} {}", std::abs(value), decimals, (value < 0 ? "RAI" : "LPS")[axis])
                             : fmt::format("{:.{}f}", value, decimals);
    }
    return fmt::format("{}{}", fmt::join(parts, ", "), grid.physical ? " " + unit.symbol() : "");
}

}  // namespace voxwright
