#pragma once

#include "core/pipeline/source.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// Whether regridding a file gives each voxel of the input a value.
bool covers_input(const VolumeSource& source, const Header& input, bool lies_on_original);

/// Plans sample flags on the grid of the step's input, whose voxels it does not use. All are set where regridding the
/// file gives a value, and none elsewhere.
Plan plan_coverage(const VolumeSource& source, const Header& input, bool lies_on_original);

}  // namespace voxwright
