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
    if (line == std::array<double, 4>{0, 1, 1, 0}) return map_voxels(device, {{"volume/convert.cl"}}, input, output, 0);
    const double scale = std::exp2(-std::clamp(std::logb(line[2]), -120.0, 120.0));
    std::array<float, 7> parameters{};
    for (std::size_t at = 0; const double number : {line[0] * scale, line[1] / (line[2] * scale), line[3]}) {
        const auto head = static_cast<float>(number);
        parameters.at(at++) = head;
        parameters.at(at++) = static_cast<float>(number - head);
    }
    parameters.back() = static_cast<float>(scale);
    map_voxels(device, {{"volume/rescale.cl"}}, input, output, parameters);
}

double nearest_in(VoxelType type, double value) {
    if (type == VoxelType::float32) return static_cast<float>(value);
    return std::clamp(std::nearbyint(value), lowest_value(type), highest_value(type));
}

}  // namespace voxwright
