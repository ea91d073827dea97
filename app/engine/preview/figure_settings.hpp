#pragma once

#include "app/engine/preview/animation.hpp"
#include "app/engine/render_options.hpp"

namespace voxwright {

// Each throws a `UsageError` for an option that it cannot read.

/// Without keyframes, and with no slice chosen.
Animation animation_of(const RenderOptions& options);

/// Both change what the options name. Only the first applies a preset, which depends on the values.
void adjust_look(Look& look, const RenderOptions& options, const Layers& layers);
void adjust_view(View& view, const RenderOptions& options, const Grid& grid);
/// Turns the figure into the slice that the options name, if they do.
void choose_slice(const RenderOptions& options, const Grid& grid, View& view, FigureOptions& figure);

struct ChosenSlice {
    int axis = 2;
    std::int64_t index = 0;
};

std::optional<ChosenSlice> slice_of(const RenderOptions& options, const Index3& size);

}  // namespace voxwright
