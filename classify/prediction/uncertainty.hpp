#pragma once

#include "classify/model/model.hpp"
#include "core/compute/block.hpp"

namespace voxwright {

/// Margin uncertainty as a uint8 volume: 255 where the two best classes tie, falling to 0 where the best is 150 times
/// as probable as the next.
DeviceVolume uncertainty_of(Device& device, const Model& model, const DeviceVolume& scan,
                            std::span<const DeviceVolume> further = {});

/// For each axis, the slice with the highest total uncertainty.
Index3 most_uncertain_slices(Device& device, const Block& uncertainty);

}  // namespace voxwright
