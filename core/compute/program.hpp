#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/compute/device_list.hpp"
#include "core/voxel_type.hpp"

namespace voxwright {

/// Identifies an OpenCL program: files from shaders/cl, concatenated in order after prelude.cl, and its macros. Sizes
/// are never macros, and radii only in a few small kernels, so opening a file or moving a slider seldom compiles.
struct Program {
    std::vector<std::string> files;
    std::string options;
    /// A register limit, for drivers that support one. Fewer registers let more work-groups run at once.
    std::optional<int> most_registers;
    /// Code that the host has generated, which comes before the files.
    std::string generated;

    Program& define(std::string_view name, std::string_view value);
    Program& define(std::string_view name, std::int64_t value);
    /// Defines NAME as the OpenCL type, and NAME_BYTES, NAME_IS_FLOAT, NAME_LOWEST and NAME_HIGHEST.
    /// NAME_TRUTH is the type that comparing vectors of it gives.
    Program& define(std::string_view name, VoxelType type);

    /// Requests correctly rounded division and square roots, which are slower but give the same bits on every device
    /// that supports them.
    Program& round_correctly(const DeviceInfo& device);

    [[nodiscard]] std::string source() const;

    auto operator<=>(const Program&) const = default;
};

}  // namespace voxwright
