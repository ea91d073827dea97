#include "core/label_colour.hpp"

#include <cmath>
#include <numbers>

namespace voxwright {

Colour label_colour(std::uint32_t label) {
    constexpr std::array<Colour, 9> chosen{{{0, 0, 0},
                                            {0.30F, 0.62F, 0.98F},
                                            {0.98F, 0.76F, 0.26F},
                                            {0.95F, 0.38F, 0.42F},
                                            {0.33F, 0.82F, 0.52F},
                                            {0.72F, 0.50F, 0.96F},
                                            {0.26F, 0.85F, 0.88F},
                                            {0.98F, 0.55F, 0.22F},
                                            {0.96F, 0.56F, 0.80F}}};
    const std::uint32_t entry = label == 0 ? 0 : palette_entry(label);
    if (entry < chosen.size()) return chosen.at(entry);

    // Steps of the golden angle keep the hues of consecutive labels far apart.
    const double hue = entry / std::numbers::phi;
    const double strength = entry % 2 == 0 ? 0.36 : 0.26;
    const auto channel = [&](double turn) {
        return static_cast<float>(0.62 + strength * std::cos(2 * std::numbers::pi * (hue + turn)));
    };
    return {channel(0), channel(1.0 / 3), channel(2.0 / 3)};
}

}  // namespace voxwright
