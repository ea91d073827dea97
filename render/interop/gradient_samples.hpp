#pragma once

#include <array>
#include <vector>

#include "core/compute/block.hpp"

namespace voxwright {

/// Pairs of a voxel value and its gradient magnitude, per unit of the grid.
using GradientSamples = std::vector<std::array<float, 2>>;

/// Samples voxels evenly across the volume. Non-finite voxels are left out.
GradientSamples sample_gradients(Device& device, const DeviceVolume& volume);

}  // namespace voxwright
