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
    Colour colour{};
    for (int i = 0; i < 3; ++i)
        colour.at(i) = std::lerp(stops.at(first).at(i), stops.at(first + 1).at(i),
                                 static_cast<float>(place - static_cast<double>(first)));
    return colour;
}

}  // namespace voxwright
