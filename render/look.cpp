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

void Look::adjust_window(double widening, double raising) {
    const double level = window.at(0.5 + raising);
    // The shaders work in float.
    const double width = std::clamp(window.width() * widening, std::max(1e-6 * std::abs(level), 1e-30), 1e38);
    window = {level - width / 2, level + width / 2};
}

Colour Look::colour_of(double value, bool is_inverted) const {
    const double fraction = std::clamp(window.fraction_of(value), 0.0, 1.0);
    if (diverges) return mixed({}, fraction < 0.5 ? negative_colour : positive_colour, std::abs(2 * fraction - 1));
    return mapped_colour(colour_map, is_inverted ? 1 - fraction : fraction);
}

Look Look::coloured(ColourMap map) const {
    Look look = *this;
    look.colour_map = map;
    if (map == ColourMap::grey || diverges) return look;
    // The dark end of a map would not show in 3D.
    const double darkest = is_single_colour(map) ? 0.8 : 0.3;
    for (TransferPoint& point : look.transfer.points)
        point.colour =
            mapped_colour(map, std::lerp(darkest, 1.0, std::clamp(window.fraction_of(point.value), 0.0, 1.0)));
    return look;
}

Landmarks::Landmarks(const Histogram& histogram) : bulk(histogram.bulk(1e-3)), split(histogram.split()) {
    // In a scan that is nearly all background, the few other voxels are the ones of interest.
    if (split <= bulk.low || split >= bulk.high) bulk = histogram.range;
}

// Between a voxel and the background the values pass through all lower ones. An opacity that rises with the value lets
// the voxel's own colour outweigh those.
Look thickness_look(const Histogram& histogram, const Grid& grid) {
    const double voxel = glm::compMin(grid.spacing);
    Look look{.window = {0, std::max(histogram.bulk(1e-3).high, 2 * voxel)}, .colour_map = ColourMap::viridis};
    look.transfer.layer = voxel;
    look.transfer.points = {{0, look.colour_of(0, false), 0}};
    constexpr int points = 8;
    for (int point = 1; point <= points; ++point) {
        const double value = look.window.at(static_cast<double>(point) / points);
        look.transfer.points.push_back({value, look.colour_of(value, false), 0.1 + 0.6 * point / points});
    }
    return look;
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
