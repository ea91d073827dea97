#include "render/transfer_function.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace voxwright
