#pragma once

#include "core/pipeline/source.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// Whether a file that is regridded in patient space gives each voxel of `grid` a value.
bool covers_grid(const Grid& file, const Grid& grid);

/// Plans sample flags on the grid of the step's input, whose voxels it does not use. All are set where regridding the
/// file gives a value, and none elsewhere.
Plan plan_coverage(const VolumeSource& source, const Header& input, bool lies_on_original);

}  // namespace voxwright
