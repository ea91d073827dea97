#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// In the order of combine.cl.
enum class Arithmetic : std::int32_t { add, subtract, min, max, both, either };

/// Exact among integers, and saturated to the type of `output`, which may be either input.
void combine_blocks(Device& device, Arithmetic operation, const Block& first, const Block& second, const Block& output);

/// The nearest value that a type holds.
double nearest_in(VoxelType type, double value);

}  // namespace voxwright
