#pragma once

#include <functional>

#include "core/compute/block.hpp"

namespace voxwright {

/// Runs every step on a small scan of this type, the likeliest first, which leaves their kernels in the caches on disk.
/// `show` gets each volume that results. It does nothing if an earlier call has finished with the same kernels and
/// driver.
void precompile(Device& device, VoxelType type, const std::function<void(const DeviceVolume&)>& show);

}  // namespace voxwright
