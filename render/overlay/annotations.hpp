#pragma once

#include "render/interop/staging.hpp"
#include "render/overlay/overlay.hpp"
#include "render/view.hpp"

namespace voxwright {

// Draws what `Annotations` selects, both in the window and in figures.

/// A transparent figure is assumed to be for paper.
void annotate_volume(const Canvas& canvas, const Layers& layers, const View& view, bool is_transparent = false);
/// `grid` is the one that the frame lies on, and `is_inverted` whether the least value is shown as white.
void annotate_slice(const Canvas& canvas, const Grid& grid, const View& view, const SliceFrame& frame, Plane plane,
                    bool is_inverted);

/// Such as "12.5 mm" or "40 µm".
std::string length_text(double length, const Grid& grid);

}  // namespace voxwright
