#include "core/field_of_view.hpp"

#include <algorithm>
#include <cmath>

#include <glm/gtc/matrix_access.hpp>

namespace voxwright {

namespace {

using Corner = SliceHull::Corner;

/// The first and the last pixel of each row that are no padding.
std::vector<Corner> row_ends(const FieldOfView::PixelTest& is_padding, const Index3& size) {
    std::vector<Corner> ends;
    for (std::int32_t y = 0; y < size[1]; ++y) {
        std::int32_t first = 0;
        auto last = static_cast<std::int32_t>(size[0] - 1);
        while (first <= last && is_padding(y * size[0] + first)) ++first;
        while (first < last && is_padding(y * size[0] + last)) --last;
        if (first <= last) ends.push_back({first, y});
        if (first < last) ends.push_back({last, y});
    }
    return ends;
}

/// Andrew's monotone chain, over points that are sorted by row and then by column.
std::vector<Corner> convex_hull(std::vector<Corner> points) {
    if (points.size() < 3) return points;
    const auto turns = [](const Corner& a, const Corner& b, const Corner& c) {
        return std::int64_t{b[0] - a[0]} * (c[1] - a[1]) > std::int64_t{b[1] - a[1]} * (c[0] - a[0]);
    };
    std::vector<Corner> hull;
    for (int side = 0; side < 2; ++side, std::ranges::reverse(points)) {
        const std::size_t least = hull.size() + 2;
        for (const Corner& point : points) {
            while (hull.size() >= least && !turns(hull[hull.size() - 2], hull.back(), point)) hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
    }
    return hull;
}

}  // namespace

std::vector<std::array<std::int32_t, 2>> SliceHull::rows(std::int64_t height) const {
    std::vector<std::array<std::int32_t, 2>> spans(height, {INT32_MAX, -1});
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Corner& from = corners[i];
        const Corner& to = corners[(i + 1) % corners.size()];
        for (std::int32_t y = std::min(from[1], to[1]); y <= std::max(from[1], to[1]); ++y) {
            const double x = from[0] + (y == from[1] ? 0 : 1.0 * (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1]));
            spans[y] = {std::min(spans[y][0], static_cast<std::int32_t>(std::ceil(x))),
                        std::max(spans[y][1], static_cast<std::int32_t>(std::floor(x)))};
        }
    }
    return spans;
}

std::optional<FieldOfView> FieldOfView::find(const Index3& size,
                                             const std::function<PixelTest(std::int64_t slice)>& padding_in) {
    std::vector<SliceHull> hulls;
    for (std::int64_t slice = 0; slice < size[2]; ++slice) {
        std::vector<Corner> corners = convex_hull(row_ends(padding_in(slice), size));
        if (hulls.empty() || hulls.back().corners != corners) hulls.push_back({slice, std::move(corners)});
    }
    const auto none = [](std::int64_t) { return false; };
    if (hulls.size() == 1 && hulls.front().corners == convex_hull(row_ends(none, size))) return std::nullopt;
    return FieldOfView{size, std::make_shared<const std::vector<SliceHull>>(std::move(hulls))};
}

void FieldOfView::blend(const Vector3& radius) {
    for (int axis = 0; axis < 3; ++axis) rim += glm::abs(Vector3(to_scan[axis])) * radius[axis];
    // What lies farther in must count, or a wide filter would hide a material that lies only around the specimen.
    rim = glm::min(rim, glm::max(centre_of(size) / 16.0, 8.0));
}

void FieldOfView::regrid(const glm::dmat4& to_former) {
    Vector3 radius{};
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec4 row = glm::row(to_former, axis);
        const bool is_copied = Vector3(row) == glm::dmat3(1)[axis] && row[3] == std::round(row[3]);
        // Interpolation reaches one former voxel, and smoothing against aliasing about two new ones.
        if (!is_copied) radius[axis] = 1 + 2 * glm::length(Vector3(row));
    }
    blend(radius);
    to_scan *= to_former;
}

bool FieldOfView::operator==(const FieldOfView& other) const {
    return size == other.size && to_scan == other.to_scan && rim == other.rim &&
           (hulls == other.hulls || *hulls == *other.hulls);
}

}  // namespace voxwright
