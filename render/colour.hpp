#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>

#include "core/label_colour.hpp"

namespace voxwright {

/// For values from low to high: 0 to 1. It rises in lightness, from blue through green to yellow.
Colour ramp_colour(double fraction);

/// Labels that are not drawn. 0 never is, and those past the palette's end always are.
using HiddenLabels = std::bitset<palette_size>;

struct LabelStyle {
    HiddenLabels hidden;
    /// In 3D, of those labels that are not opaque.
    std::map<std::uint8_t, double> opacities;

    bool operator==(const LabelStyle&) const = default;
};

inline constexpr Colour negative_colour{0.25F, 0.55F, 1};
inline constexpr Colour positive_colour{1, 0.55F, 0.2F};

Colour mixed(const Colour& from, const Colour& to, double share);
bool is_light(const Colour& colour);

}  // namespace voxwright
