#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace voxwright {

enum class VoxelType {
    uint8,
    int8,
    uint16,
    int16,
    uint32,
    int32,
    float32,
    /// Used only on the device, between the passes of a step. No volume has this type, and `with_type` rejects it.
    int64,
};

inline constexpr std::array all_voxel_types{VoxelType::uint8,  VoxelType::int8,  VoxelType::uint16, VoxelType::int16,
                                            VoxelType::uint32, VoxelType::int32, VoxelType::float32};

/// Calls `function` with a zero of the C++ type that `type` stands for.
template <typename Function>
decltype(auto) with_type(VoxelType type, Function&& function) {
    switch (type) {
        case VoxelType::uint8: return function(std::uint8_t{});
        case VoxelType::int8: return function(std::int8_t{});
        case VoxelType::uint16: return function(std::uint16_t{});
        case VoxelType::int16: return function(std::int16_t{});
        case VoxelType::uint32: return function(std::uint32_t{});
        case VoxelType::int32: return function(std::int32_t{});
        case VoxelType::float32: return function(float{});
        case VoxelType::int64: break;
    }
    throw std::logic_error("No volume holds int64.");
}

std::string_view name_of(VoxelType type);
std::optional<VoxelType> voxel_type_named(std::string_view name);
std::int64_t bytes_per_voxel(VoxelType type);

/// The limits of a type's range. For float32 they are the infinities.
double lowest_value(VoxelType type);
double highest_value(VoxelType type);

}  // namespace voxwright
