#include "core/compute/region_rows.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

namespace {

using Span = std::array<std::int64_t, 2>;

Span span_along(const Header& header, int axis, std::int64_t y) {
    const Index3& size = header.grid.size;
    if (y < 0 || y >= size[1]) return {};
    if (!header.region) return {0, size[axis]};
    const Vector3 low = header.placement.from_original(header.region->low);
    const Vector3 high = header.placement.from_original(header.region->high);
    double halo = (high[axis] - low[axis]) / 2;
    if (axis == 0) {
        const double aside = (2 * static_cast<double>(y) - low[1] - high[1]) / (high[1] - low[1]);
        if (std::abs(aside) > 1) return {};
        if (header.region->is_cylinder) halo *= std::sqrt(1 - aside * aside);
    }
    const double centre = (low[axis] + high[axis]) / 2;
    constexpr double tolerance = 1e-9;
    const auto within = [&](double index) { return std::clamp<std::int64_t>(std::llround(index), 0, size[axis]); };
    return {within(std::ceil(centre - halo - tolerance)), within(std::floor(centre + halo + tolerance) + 1)};
}

}  // namespace

Index3 region_size(const Header& header) {
    if (!header.region) return header.grid.size;
    const Vector3 low = glm::max(glm::ceil(header.placement.from_original(header.region->low)), 0.0);
    const Vector3 end =
        glm::min(glm::floor(header.placement.from_original(header.region->high)) + 1.0, centre_of(header.grid.size));
    const glm::i64vec3 size(glm::max(end - low, 1.0));
    return {size.x, size.y, size.z};
}

RegionRows::RegionRows(const Header& header, const Box& box) {
    const auto add = [&](int axis, const Span& own, const Span& before, const Span& after) {
        const auto in_box = [&](std::int64_t index) {
            return narrow(std::clamp<std::int64_t>(index - box.origin[axis], 0, box.size[axis]));
        };
        // An axis of length 1 has no border, or every voxel of a 2D image would be on the border.
        const std::int64_t rim = header.grid.size[axis] > 1 ? 1 : 0;
        stretches_.push_back({in_box(own[0]), in_box(own[1]), in_box(std::max({own[0] + rim, before[0], after[0]})),
                              in_box(std::min({own[1] - rim, before[1], after[1]}))});
    };
    const Span depth = span_along(header, 2, 0);
    add(2, depth, depth, depth);
    const std::int64_t aside = header.grid.size[1] > 1 ? 1 : 0;
    for (std::int64_t y = box.origin[1]; y < box.origin[1] + box.size[1]; ++y) {
        add(0, span_along(header, 0, y), span_along(header, 0, y - aside), span_along(header, 0, y + aside));
    }
}

std::int64_t RegionRows::voxels() const {
    std::int64_t in_slice = 0;
    for (const Stretch& row : std::span(stretches_).subspan(1)) in_slice += row.end - row.begin;
    return in_slice * (stretches_.front().end - stretches_.front().begin);
}

}  // namespace voxwright
