#pragma once

#include "app/engine/preview/figure_settings.hpp"
#include "app/engine/run.hpp"

namespace voxwright {

/// The view that the options ask for, of a result on this grid. It also chooses the slice of `figure`.
View view_of_result(const RenderOptions& options, const Grid& grid, FigureOptions& figure);

struct StagedResult {
    Layers layers;
    Warnings warnings;
};

/// Has `run` compute a result on `grid`, prepares that for drawing, and gives `view` a look that suits it. Of a volume
/// that does not fit the device, it takes just the slice that is asked for, or else an overview.
StagedResult stage_result(Device& device, const Staging& staging, const RenderOptions& options, const Grid& grid,
                          View& view, const std::function<void(const VolumeOutput&)>& run);

/// One warning if the layers have fewer voxels than their volumes, and else none.
Warnings reduction_warnings(const Layers& layers);

}  // namespace voxwright
