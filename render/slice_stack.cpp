#include "render/slice_stack.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

namespace {

struct Corner {
    glm::dvec3 texture;
    /// Rightward, upward, and away from the eye.
    glm::dvec3 seen;
};

std::vector<Corner> cut(const std::array<Corner, 8>& box, double depth) {
    std::vector<Corner> polygon;
    glm::dvec3 centre{};
    for (int from = 0; from < 8; ++from) {
        for (const int axis_bit : {1, 2, 4}) {
            const Corner& a = box.at(from);
            const Corner& b = box.at(from | axis_bit);
            if ((a.seen.z < depth) == (b.seen.z < depth)) continue;
            const double share = (depth - a.seen.z) / (b.seen.z - a.seen.z);
            polygon.push_back({glm::mix(a.texture, b.texture, share), glm::mix(a.seen, b.seen, share)});
            centre += polygon.back().seen;
        }
    }
    centre /= static_cast<double>(std::max<std::size_t>(polygon.size(), 1));
    std::ranges::sort(polygon, {}, [&](const Corner& corner) {
        return std::atan2(corner.seen.y - centre.y, corner.seen.x - centre.x);
    });
    return polygon;
}

}  // namespace

SliceStack::SliceStack(const Grid& grid, const Camera& camera, double spacing) {
    std::array<Corner, 8> box{};
    const auto corners = corners_of(grid);
    for (int i = 0; i < 8; ++i) {
        const Vector3 offset = difference(corners.at(i), camera.eye());
        box.at(i) = {{i & 1, i >> 1 & 1, i >> 2},
                     {dot(offset, camera.right()), dot(offset, camera.up), -dot(offset, camera.back)}};
    }
    const auto [nearest, farthest] = std::ranges::minmax(box, {}, [](const Corner& corner) { return corner.seen.z; });
    const double front = std::max(nearest.seen.z, 0.0);
    for (int slice = 0; front + (slice + 0.5) * spacing < farthest.seen.z; ++slice) {
        const std::vector<Corner> polygon = cut(box, front + (slice + 0.5) * spacing);
        for (std::size_t i = 2; i < polygon.size(); ++i) {
            vertices.insert(vertices.end(), {polygon[0].texture, polygon[i - 1].texture, polygon[i].texture});
        }
        starts.push_back(static_cast<int>(vertices.size()));
    }
}

}  // namespace voxwright
