#include "filters/measure/surface_distance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include <nanoflann.hpp>

#include "core/parallel.hpp"

namespace voxwright {

namespace {

/// The interface through which nanoflann reads points.
struct PointCloud {
    const std::vector<Vector3>& points;

    [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
    [[nodiscard]] double kdtree_get_pt(std::size_t index, std::size_t axis) const {
        return points[index][static_cast<int>(axis)];
    }
    template <typename Bounds>
    bool kdtree_get_bbox(Bounds& /*bounds*/) const {
        return false;
    }
};

void find_nearest(const std::vector<Vector3>& from, const std::vector<Vector3>& to, std::span<double> distances) {
    const PointCloud cloud{to};
    const nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, PointCloud>, PointCloud, 3> tree(
        3, cloud);
    for_each_in_parallel(std::ssize(from), [&](std::int64_t i) {
        std::uint32_t nearest = 0;
        double square = 0;
        tree.knnSearch(as_array(from[i]).data(), 1, &nearest, &square);
        distances[i] = std::sqrt(square);
    });
}

}  // namespace

SurfaceDistance distance_between_surfaces(const std::vector<Vector3>& a, const std::vector<Vector3>& b) {
    if (a.empty() || b.empty()) return {NAN, NAN};
    std::vector<double> all(a.size() + b.size());
    find_nearest(a, b, std::span(all).first(a.size()));
    find_nearest(b, a, std::span(all).last(b.size()));
    std::ranges::sort(all);
    const double rank = 0.95 * static_cast<double>(all.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    return {std::lerp(all[below], all[below + 1], rank - std::floor(rank)),
            std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size())};
}

}  // namespace voxwright
