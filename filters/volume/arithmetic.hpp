#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// In the order of combine.cl.
enum class Arithmetic : std::int32_t { add, subtract, min, max, both, either };

/// Exact for integers, and saturated to the type of `output`, which may be either input.
void combine_blocks(Device& device, Arithmetic operation, const Block& first, const Block& second, const Block& output);

/// (value − line[0]) · line[1] / line[2] + line[3], rounded and saturated to the type of `output`.
void convert_block(Device& device, const Block& input, const Block& output,
                   const std::array<double, 4>& line = {0, 1, 1, 0});

/// The nearest value that a type holds.
double nearest_in(VoxelType type, double value);

}  // namespace voxwright
