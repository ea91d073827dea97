#pragma once

#include <span>
#include <vector>

#include "core/compute/block.hpp"

namespace voxwright {

/// The values of some voxels of the grid, which must lie within the block. Only those come to the host.
std::vector<double> gather(Device& device, const Block& block, std::span<const Index3> voxels);

}  // namespace voxwright
