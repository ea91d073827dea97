#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace voxwright {

/// RGBA pixels, with the top row first.
struct Picture {
    using Pixel = std::array<std::uint8_t, 4>;

    int width = 0;
    int height = 0;
    std::vector<Pixel> pixels;
    /// The resolution at which it is meant to be printed, or 0 for none.
    int dots_per_inch = 0;

    [[nodiscard]] const Pixel& at(int x, int y) const { return pixels.at(static_cast<std::size_t>(y) * width + x); }
};

}  // namespace voxwright
