#pragma once

#include "app/cli/commands.hpp"
#include "app/engine/preview/animation.hpp"

namespace voxwright::cli {

// Each throws a `UsageError` for an option that it cannot read.

/// Without keyframes, and with no slice chosen.
Animation animation_of(const RenderOptions& options);

/// Both change what the options name, but not the preset. The second includes the first.
void adjust_look(Look& look, const RenderOptions& options);
void adjust_view(View& view, const RenderOptions& options, const Grid& grid);

struct ChosenSlice {
    int axis = 2;
    std::int64_t index = 0;
};

std::optional<ChosenSlice> slice_of(const RenderOptions& options, const Index3& size);

}  // namespace voxwright::cli
