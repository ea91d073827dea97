#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// Sets each voxel of `output` from the same voxel of `input`. `arithmetic` defines the type `Parameters` and the
/// function `map_lanes`, as map.cl describes.
void map_voxels(Device& device, Program arithmetic, const Block& input, const Block& output, KernelArgument parameters);

}  // namespace voxwright
