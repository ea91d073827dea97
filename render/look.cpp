#include "render/look.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

double Look::iso_value() const {
    if (iso) return *iso;
    const std::vector<TransferPoint>& points = transfer.points;
    if (diverges) return 0.5 * points.back().value;
    const double half = std::ranges::max(points, {}, &TransferPoint::opacity).opacity / 2;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const ValueRange rise{points[i - 1].opacity, points[i].opacity};
        if (rise.low < half && rise.high >= half)
            return std::lerp(points[i - 1].value, points[i].value, rise.fraction_of(half));
    }
    return transfer.range().at(0.5);
}

ValueRange Look::projected_range(const Histogram& histogram) const {
    const ValueRange bulk = histogram.bulk(1e-4);
    const double limit = std::max({window.high, bulk.high, diverges ? -bulk.low : window.high});
    return projection.value_or(ValueRange{diverges ? -limit : window.low, limit});
}

Landmarks::Landmarks(const Histogram& histogram) : bulk(histogram.bulk(1e-3)), split(histogram.split()) {
    // In a scan that is nearly all background, the few other voxels are the ones of interest.
    if (split <= bulk.low || split >= bulk.high) bulk = histogram.range;
}

Look diverging_look(const Histogram& histogram) {
    const ValueRange bulk = histogram.bulk(2e-3);
    const double limit = std::max(std::abs(bulk.low), std::abs(bulk.high));
    return {.transfer = {{{-limit, negative_colour, 0.7},
                          {-0.35 * limit, negative_colour, 0},
                          {0.35 * limit, positive_colour, 0},
                          {limit, positive_colour, 0.7}}},
            .window = {-limit, limit},
            .diverges = true};
}

}  // namespace voxwright
