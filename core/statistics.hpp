#pragma once

#include <cstddef>
#include <limits>
#include <span>

#include "core/voxel_type.hpp"

namespace voxwright {

/// Minimum, maximum and sum of voxels on the host, added piece by piece. NaN is left out.
struct Statistics {
    double min = std::numeric_limits<double>::infinity();
    double max = -std::numeric_limits<double>::infinity();
    long double sum = 0;

    void add(VoxelType type, std::span<const std::byte> bytes);
};

}  // namespace voxwright
