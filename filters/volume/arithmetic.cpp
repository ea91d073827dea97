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
    join_voxels(device, Program{{"volume/combine.cl"}}.define("EXACT", exact), first, second, output, operation);
}

void convert_block(Device& device, const Block& input, const Block& output, const std::array<double, 4>& line) {
    std::array<float, 4> rough{};
    std::ranges::transform(line, rough.begin(), [](double number) { return static_cast<float>(number); });
    const bool precise = device.info().has_double;
    map_voxels(device, Program{{"volume/convert.cl"}}.define("REAL", precise ? "double" : "float"), input, output,
               precise ? KernelArgument(line) : KernelArgument(rough));
}

double nearest_in(VoxelType type, double value) {
    if (type == VoxelType::float32) return static_cast<float>(value);
    return std::clamp(std::nearbyint(value), lowest_value(type), highest_value(type));
}

}  // namespace voxwright
