#include "render/colour.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

Colour ramp_colour(double fraction) {
    constexpr std::array<Colour, 5> stops{{{0.33F, 0.22F, 0.72F},
                                           {0.18F, 0.48F, 0.88F},
                                           {0.14F, 0.72F, 0.68F},
                                           {0.52F, 0.85F, 0.32F},
                                           {1.0F, 0.90F, 0.22F}}};
    const double place = std::clamp(fraction, 0.0, 1.0) * (stops.size() - 1);
    const auto first = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return mixed(stops.at(first), stops.at(first + 1), place - static_cast<double>(first));
}

Colour mixed(const Colour& from, const Colour& to, double share) {
    Colour colour{};
    for (int i = 0; i < 3; ++i) colour.at(i) = std::lerp(from.at(i), to.at(i), static_cast<float>(share));
    return colour;
}

bool is_light(const Colour& colour) {
    return 0.3 * colour[0] + 0.6 * colour[1] + 0.1 * colour[2] > 0.5;
}

Colour mapped_colour(ColourMap map, double fraction) {
    if (map == ColourMap::viridis) return ramp_colour(fraction);
    const auto part = [&](double from, double to) {
        return static_cast<float>(std::clamp((fraction - from) / (to - from), 0.0, 1.0));
    };
    if (map == ColourMap::hot) return {part(0, 0.375), part(0.375, 0.75), part(0.75, 1)};
    constexpr std::array<Colour, colour_map_names.size()> brightest{
        {{1, 1, 1}, {}, {}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}}};
    return mixed({}, brightest.at(static_cast<std::size_t>(map)), part(0, 1));
}

}  // namespace voxwright
