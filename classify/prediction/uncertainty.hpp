#pragma once

#include "classify/model/model.hpp"
#include "core/compute/block.hpp"

namespace voxwright {

/// A uint8 volume that is 255 where two classes tie, and falls to 0 where one is 150 times as probable as the next.
DeviceVolume uncertainty_of(Device& device, const Model& model, const DeviceVolume& scan);

/// For each axis, the slice that holds the most doubt.
Index3 most_uncertain_slices(Device& device, const Block& uncertainty);

}  // namespace voxwright
