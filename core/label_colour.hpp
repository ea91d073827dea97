#pragma once

#include <array>
#include <cstdint>

namespace voxwright {

/// Red, green and blue, from 0 to 1.
using Colour = std::array<float, 3>;

inline constexpr int palette_size = 256;

/// The first labels have colours that are easy to tell apart. Past the palette's end they repeat.
Colour label_colour(std::uint32_t label);

/// The palette index of a label, counted from 1.
constexpr std::uint32_t palette_entry(std::uint32_t label) {
    return (label - 1) % (palette_size - 1) + 1;
}

}  // namespace voxwright
