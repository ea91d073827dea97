#pragma once

#include <array>
#include <vector>

#include "core/compute/block.hpp"

namespace voxwright {

/// Values, each with the length of its gradient per unit of the grid.
using GradientSamples = std::vector<std::array<float, 2>>;

/// Of voxels that are spread evenly over the volume. Those that are not finite are left out.
GradientSamples sample_gradients(Device& device, const DeviceVolume& volume);

}  // namespace voxwright
