#include "classify/features/feature_set.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "classify/features/samples.hpp"

namespace voxwright {

namespace {

/// k-means clustering with k = 2, initialised with two points that are far apart.
std::array<Vector3, 2> middles_of_halves(const std::vector<Vector3>& points) {
    const auto farthest_from = [&](const Vector3& from) {
        return std::ranges::max(points, {}, [&](const Vector3& point) { return glm::distance(point, from); });
    };
    const Vector3 end = farthest_from(points.front());
    std::array middles{end, farthest_from(end)};
    for (int turn = 0; turn < 5; ++turn) {
        std::array<Vector3, 2> sums{};
        std::array<double, 2> counts{};
        for (const Vector3& point : points) {
            const int half = glm::distance(point, middles[1]) < glm::distance(point, middles[0]) ? 1 : 0;
            sums.at(half) += point;
            ++counts.at(half);
        }
        for (int half = 0; half < 2; ++half) {
            if (counts.at(half) > 0) middles.at(half) = without_negative_zero(sums.at(half) * (1 / counts.at(half)));
        }
    }
    return middles;
}

}  // namespace

double typical_spacing(const Grid& grid) {
    double product = 1;
    int axes = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (grid.size[axis] == 1) continue;
        product *= grid.spacing[axis];
        ++axes;
    }
    return axes == 3 ? std::cbrt(grid.voxel_volume()) : std::pow(product, 1.0 / std::max(axes, 1));
}

FeatureSet FeatureSet::for_grid(const Grid& grid) {
    const double voxel = typical_spacing(grid);
    return {.scales = {0.7 * voxel, 1.5 * voxel, 3 * voxel, 6 * voxel}, .physical = grid.physical};
}

void FeatureSet::add_places(const Grid& grid, const Painted& painted, std::uint32_t background) {
    has_position = true;
    std::map<std::uint8_t, std::vector<Vector3>> by_class;
    for (const auto [offset, label] : thinned(painted, most_samples_for_trees)) {
        if (label != background) by_class[label].push_back(grid.position_of(centre_of(voxel_at(offset, grid.size))));
    }
    for (const auto& [label, points] : by_class) {
        if (anchors.size() < most_anchored_classes) anchors.push_back(middles_of_halves(points));
    }
}

std::vector<std::string> FeatureSet::names() const {
    std::vector<std::string> names{"value"};
    for (int scale = 1; scale <= scale_count; ++scale) {
        for (const char* name : {"smooth", "gradient_l", "gradient_p", "gradient_s", "gradient", "laplacian",
                                 "hessian_low", "hessian_middle", "hessian_high"}) {
            names.push_back(fmt::format("{}_{}", name, scale));
        }
    }
    for (const auto& [fine, coarse] : differences)
        names.push_back(fmt::format("difference_{}_{}", fine + 1, coarse + 1));
    const std::vector<std::string> of_volume = names;
    for (const char* name : {"strength", "ll", "pp", "ss", "lp", "ls", "ps", "middle", "high"})
        names.push_back(fmt::format("texture_{}", name));
    if (has_position) names.insert(names.end(), {"position_l", "position_p", "position_s"});
    for (std::size_t i = 1; i <= anchors.size(); ++i) names.push_back(fmt::format("distance_{}", i));
    for (const FurtherVolume& volume : further) {
        for (const std::string& name : of_volume) names.push_back(fmt::format("{}:{}", volume.name, name));
    }
    return names;
}

bool FeatureSet::is_covered(std::span<const float> features) const {
    for (std::size_t volume = 0; volume < further.size(); ++volume) {
        if (std::isnan(features[first_of_further(volume)])) return false;
    }
    return true;
}

}  // namespace voxwright
