#pragma once

#include <array>
#include <bitset>
#include <cstdint>

namespace voxwright {

/// Red, green and blue, from 0 to 1.
using Colour = std::array<float, 3>;

inline constexpr int palette_size = 256;

/// The first labels have colours that are easy to tell apart. Past the palette's end they repeat.
Colour label_colour(std::uint32_t label);

/// For values from low to high: 0 to 1. It rises in lightness, from blue through green to yellow.
Colour ramp_colour(double fraction);

/// The entry of the palette, from 1, that a label takes.
constexpr std::uint32_t palette_entry(std::uint32_t label) {
    return (label - 1) % (palette_size - 1) + 1;
}

/// Labels that are not drawn. 0 never is, and those past the palette's end always are.
using HiddenLabels = std::bitset<palette_size>;

}  // namespace voxwright
