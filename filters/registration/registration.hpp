#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// Rigid registration by mutual information. The result maps patient points of `fixed` to patient points of `moving`,
/// as in ITK. The search starts from where the two grids lie, and leaves out padding and values that are not finite.
/// It reports to the device's progress, and throws an `Error` if the scans do not overlap, if one is constant, or if no
/// alignment stands out from chance.
glm::dmat4 register_rigidly(Device& device, const DeviceVolume& fixed, const DeviceVolume& moving);

}  // namespace voxwright
