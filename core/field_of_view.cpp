#include "core/field_of_view.hpp"

#include <algorithm>
#include <cmath>

#include <glm/gtc/matrix_access.hpp>

namespace voxwright {

namespace {

using Corner = SliceHull::Corner;

/// The first and the last pixel of each row that are no padding.
std::vector<Corner> row_ends(std::span<const std::uint8_t> is_data, const Index3& size) {
    std::vector<Corner> ends;
    for (std::int32_t y = 0; y < size[1]; ++y) {
        std::int32_t first = 0;
        auto last = static_cast<std::int32_t>(size[0] - 1);
        while (first <= last && is_data[y * size[0] + first] == 0) ++first;
        while (first < last && is_data[y * size[0] + last] == 0) --last;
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

SliceHull common_hull(const std::vector<SliceHull>& hulls) {
    std::vector<Corner> corners;
    for (const SliceHull& hull : hulls) std::ranges::copy(hull.corners, std::back_inserter(corners));
    std::ranges::sort(corners, {}, [](const Corner& corner) { return std::pair(corner[1], corner[0]); });
    corners.erase(std::ranges::unique(corners).begin(), corners.end());
    return {0, convex_hull(std::move(corners))};
}

void append_slice(std::vector<SliceHull>& hulls, std::int64_t slice, std::vector<Corner> corners) {
    if (hulls.empty() || hulls.back().corners != corners) hulls.push_back({slice, std::move(corners)});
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

std::optional<FieldOfView> FieldOfView::find(
    const Index3& size, const std::function<void(std::int64_t slice, std::span<std::uint8_t>)>& mark_data) {
    std::vector<SliceHull> hulls;
    std::vector<std::uint8_t> is_data(size[0] * size[1]);
    std::int64_t data = 0;
    std::int64_t between_ends = 0;
    std::int64_t within = 0;
    for (std::int64_t slice = 0; slice < size[2]; ++slice) {
        mark_data(slice, is_data);
        const std::vector<Corner> ends = row_ends(is_data, size);
        append_slice(hulls, slice, convex_hull(ends));
        for (std::size_t i = 0; i < ends.size(); ++i)
            between_ends += i > 0 && ends[i][1] == ends[i - 1][1] ? ends[i][0] - ends[i - 1][0] : 1;
        data += std::ranges::count(is_data, 1);
        for (const auto& [first, last] : hulls.back().rows(size[1])) within += first <= last ? last - first + 1 : 0;
    }
    // A scanner's circle may be a few pixels short of convex.
    const bool encloses_padding = within - data > within / 1000;
    if (within == voxel_count(size) && !encloses_padding) return std::nullopt;
    // An outline with dents may be a patient's. Its hulls would carry the profile of a face into every result.
    if (within - between_ends > within / 1000) hulls = {common_hull(hulls)};
    return FieldOfView{.size = size,
                       .hulls = std::make_shared<const std::vector<SliceHull>>(std::move(hulls)),
                       .encloses_padding = encloses_padding};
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

void FieldOfView::restack(const std::vector<std::optional<std::int64_t>>& sources) {
    std::vector<SliceHull> restacked;
    for (std::int64_t slice = 0; const std::optional<std::int64_t>& source : sources) {
        const auto next = std::ranges::upper_bound(*hulls, source.value_or(0), {}, &SliceHull::first_slice);
        append_slice(restacked, slice++, source ? std::prev(next)->corners : std::vector<Corner>());
    }
    hulls = std::make_shared<const std::vector<SliceHull>>(std::move(restacked));
    size[2] = std::ssize(sources);
    to_scan = glm::row(to_scan, 2, {0, 0, 1, 0});
    rim.z = 2;
}

bool FieldOfView::operator==(const FieldOfView& other) const {
    return size == other.size && to_scan == other.to_scan && rim == other.rim &&
           encloses_padding == other.encloses_padding && values == other.values &&
           (hulls == other.hulls || *hulls == *other.hulls);
}

}  // namespace voxwright
