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
    TransferPoint point{.value = value, .opacity = std::lerp(before.opacity, after.opacity, share)};
    for (int channel = 0; channel < 3; ++channel) {
        point.colour[channel] = std::lerp(before.colour[channel], after.colour[channel], static_cast<float>(share));
    }
    return point;
}

ValueRange TransferFunction::range() const {
    const ValueRange range{points.front().value, points.back().value};
    return range.width() > 0 ? range : ValueRange{range.low - 0.5, range.high + 0.5};
}

ValueRange TransferFunction::visible_range() const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    ValueRange visible{infinity, -infinity};
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (points[i].opacity == 0) continue;
        visible.low = std::min(visible.low, i > 0 ? points[i - 1].value : -infinity);
        visible.high = i + 1 < points.size() ? points[i + 1].value : infinity;
    }
    return visible;
}

}  // namespace voxwright
