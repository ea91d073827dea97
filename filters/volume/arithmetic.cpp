#include "filters/volume/arithmetic.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/map.hpp"

namespace voxwright {

void combine_blocks(Device& device, Arithmetic operation, const Block& first, const Block& second,
                    const Block& output) {
    VoxelType exact =
        std::max(bytes_per_voxel(first.type), bytes_per_voxel(second.type)) < 4 ? VoxelType::int32 : VoxelType::int64;
    if (first.type == VoxelType::float32 || second.type == VoxelType::float32) exact = VoxelType::float32;
    join_voxels(device, Program{{"combine.cl"}}.define("EXACT", exact), first, second, output, operation);
}

double nearest_in(VoxelType type, double value) {
    if (type == VoxelType::float32) return static_cast<float>(value);
    return std::clamp(std::nearbyint(value), lowest_value(type), highest_value(type));
}

}  // namespace voxwright
