#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <string_view>

#include "core/label_colour.hpp"

namespace voxwright {

/// A sequential colour map from 0 to 1. Its lightness increases from blue through green to yellow.
Colour ramp_colour(double fraction);

enum class ColourMap { grey, hot, viridis, red, green, blue, cyan, magenta, yellow };
inline constexpr std::array<std::string_view, 9> colour_map_names{"grey", "hot",  "viridis", "red",   "green",
                                                                  "blue", "cyan", "magenta", "yellow"};

/// `fraction` runs from 0 to 1.
Colour mapped_colour(ColourMap map, double fraction);
/// Layers in such colours add up, as the channels of a microscope do.
constexpr bool is_single_colour(ColourMap map) {
    return map >= ColourMap::red;
}

/// The labels that are not drawn. Label 0 is never drawn, and labels beyond the palette always are.
using HiddenLabels = std::bitset<palette_size>;

struct LabelStyle {
    HiddenLabels hidden;
    /// The 3D opacity of each label that is not opaque.
    std::map<std::uint8_t, double> opacities;

    bool operator==(const LabelStyle&) const = default;
};

inline constexpr Colour negative_colour{0.25F, 0.55F, 1};
inline constexpr Colour positive_colour{1, 0.55F, 0.2F};

Colour mixed(const Colour& from, const Colour& to, double share);
bool is_light(const Colour& colour);

}  // namespace voxwright
