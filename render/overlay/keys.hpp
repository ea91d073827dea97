#pragma once

#include <functional>
#include <string>
#include <vector>

#include "render/content.hpp"
#include "render/overlay/overlay.hpp"

namespace voxwright {

// The keys that tell what lengths and colours mean.

void draw_scale_bar(const Canvas& canvas, double pixels_per_length, const Grid& grid, Ink ink);

struct ColourBar {
    /// The unit, or the layer's name with it.
    std::string title;
    ValueRange range;
    std::function<Colour(double)> colour_at;
};

/// Side by side, from the top right corner.
void draw_colour_bars(const Canvas& canvas, const std::vector<ColourBar>& bars, Ink ink);

/// The visible classes of all layers, above the scale bar.
void draw_legend(const Canvas& canvas, const Content& content, Ink ink);

}  // namespace voxwright
