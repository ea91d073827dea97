#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// Makes a local plan that needs several volumes of scratch run on a few slices at a time, so that it needs only one.
/// Where the reach is so wide that no slabs achieve that, it takes those that come closest.
Plan in_slabs(const Plan& whole, VoxelType input);

}  // namespace voxwright
