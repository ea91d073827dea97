#pragma once

#include <string_view>
#include <vector>

#include "core/compute/block.hpp"

namespace voxwright {

/// One volume at voxel sizes that double, as float32 with NaN for the voxels that are no data.
struct Pyramid {
    static constexpr int knots = 64;

    /// The finest comes first.
    std::vector<DeviceVolume> levels;
    /// The `GreyScale` of mutual_information.cl. It gives more bins to the values that are more frequent.
    Buffer grey_scale;

    /// The voxels of the first level are about `finest` long, or as the volume's if those are longer. Throws for a
    /// constant volume; `role` names it.
    Pyramid(Device& device, const DeviceVolume& volume, double finest, int count, std::string_view role);
};

/// The size of a grid after its voxels have been joined to about `length`. An axis keeps some voxels.
Index3 shrunk_size(const Grid& grid, double length);

}  // namespace voxwright
