#pragma once

#include "render/content.hpp"
#include "render/interop/staging.hpp"
#include "render/overlay/overlay.hpp"
#include "render/slice_drawer.hpp"
#include "render/view.hpp"

namespace voxwright {

// These draw the measurements and what `Annotations` selects, both in the window and in figures.

/// A transparent figure is assumed to be for paper.
void annotate_volume(const Canvas& canvas, const Content& content, const View& view, bool is_transparent = false);
void annotate_slice(const Canvas& canvas, const Content& content, const View& view, const SliceFrame& frame, Pane pane);

/// For the smaller views of a layout, where the keys would hide the picture.
View without_keys(View view);

}  // namespace voxwright
