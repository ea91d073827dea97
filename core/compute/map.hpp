#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// Sets each voxel of `output` from the same voxel of `input`. `arithmetic` defines the type `Parameters` and the
/// function `map_lanes`, as map.cl describes.
void map_voxels(Device& device, Program arithmetic, const Block& input, const Block& output, KernelArgument parameters);

/// Like `map_voxels` with two inputs, using the function `join_lanes`. That also receives the previous value of
/// `output`, so it can accumulate.
void join_voxels(Device& device, Program arithmetic, const Block& input, const Block& other, const Block& output,
                 KernelArgument parameters);

}  // namespace voxwright
