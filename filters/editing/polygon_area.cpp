#include "filters/editing/polygon_area.hpp"

#include <algorithm>
#include <cmath>

#include "core/pipeline/regridding.hpp"

namespace voxwright {

namespace {

/// The edges that cross each horizontal band of the screen, as `keep_polygon` takes them.
struct EdgeBands {
    float top = 0;
    float bands_per_unit = 0;
    std::vector<std::int32_t> starts{0};
    std::vector<glm::vec4> edges;

    EdgeBands(const std::vector<glm::dvec2>& corners, double low, double high) : top(static_cast<float>(low)) {
        std::vector<std::vector<glm::vec4>> bands(std::min<std::size_t>(corners.size(), 1024));
        const auto count = static_cast<double>(bands.size());
        bands_per_unit = static_cast<float>(count / (high - low));
        // A band more on each side allows for the device's rounding.
        const auto band_at = [&](double y, double margin) {
            return static_cast<std::size_t>(std::clamp((y - low) / (high - low) * count + margin, 0.0, count - 1));
        };
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const glm::dvec2& from = corners[i];
            const glm::dvec2& to = corners[(i + 1) % corners.size()];
            for (std::size_t band = band_at(std::min(from.y, to.y), -1); band <= band_at(std::max(from.y, to.y), 1);
                 ++band)
                bands[band].emplace_back(from, to);
        }
        for (const std::vector<glm::vec4>& band : bands) {
            edges.insert(edges.end(), band.begin(), band.end());
            starts.push_back(narrow(std::ssize(edges)));
        }
    }
};

/// Half the extent of a voxel in depth.
double half_voxel_depth(const glm::dmat4& projection) {
    return (std::abs(projection[0].z) + std::abs(projection[1].z) + std::abs(projection[2].z)) / 2;
}

/// The voxels of `bounds` around a box of the screen's space.
Box voxels_around(const glm::dmat4& projection, const Vector3& low, const Vector3& high, const Box& bounds) {
    const glm::dmat4 inverse = glm::inverse(projection);
    Vector3 first(INFINITY);
    Vector3 last(-INFINITY);
    for (const Index3& corner : corner_voxels({.size = {2, 2, 2}})) {
        const Vector3 index(inverse * glm::dvec4(glm::mix(low, high, centre_of(corner)), 1));
        if (!std::isfinite(glm::compAdd(index))) return {};
        first = glm::min(first, index);
        last = glm::max(last, index);
    }
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        box.origin[axis] = std::llround(std::clamp(first[axis] - 0.01, -1e9, 1e9) + 0.5);
        box.size[axis] = std::llround(std::clamp(last[axis] + 0.01, -1e9, 1e9) + 0.5) - box.origin[axis];
    }
    return intersection(box, bounds);
}

}  // namespace

Area area_of_polygon(Device& device, const shape::Polygon& polygon, const glm::dmat4& to_world, const Grid& drawn_on,
                     const Box& bounds, const std::function<Area(const Box&)>& candidates) {
    glm::dvec2 low(INFINITY);
    glm::dvec2 high(-INFINITY);
    for (const glm::dvec2& corner : polygon.corners) {
        low = glm::min(low, corner);
        high = glm::max(high, corner);
    }
    if (low.y >= high.y) return {device, {}};
    const glm::dmat4 projection = polygon.projection * to_world;
    const double half_depth =
        polygon.is_flat
            ? std::max(half_voxel_depth(projection), half_voxel_depth(polygon.projection * index_to_patient(drawn_on)))
            : INFINITY;
    Area area = candidates(polygon.is_flat ? voxels_around(projection, {low, -half_depth}, {high, half_depth}, bounds)
                                           : bounds);
    const EdgeBands bands(polygon.corners, low.y, high.y);
    const Block& block = area.block();
    area_kernels(device, block.type)
        .launch("keep_polygon", block.size(),
                {block.buffer, block.shape(), as_int4(block.box.origin), glm::mat4(projection),
                 static_cast<float>(half_depth), bands.top, bands.bands_per_unit, narrow(std::ssize(bands.starts) - 1),
                 device.upload(bands.starts), device.upload(bands.edges)});
    return area;
}

shape::Polygon whole_plane(const glm::dmat4& projection) {
    constexpr double far = 1e8;
    return {projection, {{-far, -far}, {far, -far}, {far, far}, {-far, far}}, true};
}

glm::dmat4 projection_along(const Vector3& normal, const Vector3& point) {
    const Vector3 through = glm::normalize(normal);
    const Vector3 across =
        glm::normalize(cross(through, std::abs(through.x) < 0.5 ? Vector3(1, 0, 0) : Vector3(0, 1, 0)));
    return glm::inverse(index_to_patient({.origin = point, .axes = {across, cross(through, across), through}}));
}

}  // namespace voxwright
