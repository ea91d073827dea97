#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// Makes a local plan that needs several volumes of scratch run on a few slices at a time, so that it needs only one.
/// If the halo is too wide for that, it takes the slabs that need the least memory.
Plan in_slabs(const Plan& whole, VoxelType input);

}  // namespace voxwright
