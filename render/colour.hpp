#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include "core/label_colour.hpp"

namespace voxwright {

/// For values from low to high: 0 to 1. It rises in lightness, from blue through green to yellow.
Colour ramp_colour(double fraction);

/// Labels that are not drawn. 0 never is, and those past the palette's end always are.
using HiddenLabels = std::bitset<palette_size>;

}  // namespace voxwright
