#include "render/transfer_function.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace voxwright {

TransferPoint TransferFunction::at(double value) const {
    const auto above = std::ranges::upper_bound(points, value, {}, &TransferPoint::value);
    const TransferPoint& before = above == points.begin() ? *above : *(above - 1);
    const TransferPoint& after = above == points.end() ? before : *above;
    const double share = &before == &after ? 0 : (value - before.value) / (after.value - before.value);
    return {value, mixed(before.colour, after.colour, share), std::lerp(before.opacity, after.opacity, share)};
}

ValueRange TransferFunction::range() const {
    std::size_t first = 0;
    std::size_t last = points.size() - 1;
    const auto is_level = [&](std::size_t i) {
        return points[i].opacity == points[i + 1].opacity &&
               (points[i].opacity == 0 || points[i].colour == points[i + 1].colour);
    };
    while (first + 1 < last && is_level(first)) ++first;
    while (first + 1 < last && is_level(last - 1)) --last;
    const ValueRange range{points[first].value, points[last].value};
    return range.width() > 0 ? range : ValueRange{range.low - 0.5, range.high + 0.5};
}

std::vector<ValueRange> TransferFunction::visible_ranges() const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::vector<ValueRange> parts;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (points[i].opacity > 0 && !has_regions_only())
            parts.push_back(
                {i > 0 ? points[i - 1].value : -infinity, i + 1 < points.size() ? points[i + 1].value : infinity});
    }
    for (const TransferRegion& region : regions) {
        if (region.opacity > 0) parts.push_back(region.values);
    }
    std::ranges::sort(parts, {}, &ValueRange::low);
    std::vector<ValueRange> joined;
    for (const ValueRange& part : parts) {
        if (joined.empty() || part.low > joined.back().high) joined.push_back(part);
        joined.back().high = std::max(joined.back().high, part.high);
    }
    return joined;
}

}  // namespace voxwright
