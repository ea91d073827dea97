#include "core/voxel_type.hpp"

#include <limits>

namespace voxwright {

std::string_view name_of(VoxelType type) {
    constexpr std::array names{"uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "int64"};
    return names.at(static_cast<std::size_t>(type));
}

std::optional<VoxelType> voxel_type_named(std::string_view name) {
    for (const VoxelType type : all_voxel_types) {
        if (name_of(type) == name) return type;
    }
    return std::nullopt;
}

std::int64_t bytes_per_voxel(VoxelType type) {
    if (type == VoxelType::int64) return 8;
    return with_type(type, [](auto zero) { return std::int64_t{sizeof zero}; });
}

double lowest_value(VoxelType type) {
    if (type == VoxelType::float32) return -std::numeric_limits<double>::infinity();
    return with_type(type, []<typename T>(T) { return static_cast<double>(std::numeric_limits<T>::lowest()); });
}

double highest_value(VoxelType type) {
    if (type == VoxelType::float32) return std::numeric_limits<double>::infinity();
    return with_type(type, []<typename T>(T) { return static_cast<double>(std::numeric_limits<T>::max()); });
}

}  // namespace voxwright
