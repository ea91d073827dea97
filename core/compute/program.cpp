#include "core/compute/program.hpp"

#include <bit>

#include <fmt/core.h>

#include "core/embedded.hpp"

namespace voxwright {

Program& Program::define(std::string_view name, std::string_view value) {
    options += fmt::format(" -D{}={}", name, value);
    return *this;
}

Program& Program::define(std::string_view name, std::int64_t value) {
    return define(name, std::to_string(value));
}

Program& Program::define(std::string_view name, VoxelType type) {
    struct Spelling {
        std::string_view type, lowest, highest;
    };
    constexpr std::array<Spelling, all_voxel_types.size() + 1> spellings{{
        {"uchar", "0", "UCHAR_MAX"},
        {"char", "CHAR_MIN", "CHAR_MAX"},
        {"ushort", "0", "USHRT_MAX"},
        {"short", "SHRT_MIN", "SHRT_MAX"},
        {"uint", "0", "UINT_MAX"},
        {"int", "INT_MIN", "INT_MAX"},
        {"float", "-INFINITY", "INFINITY"},
        {"long", "LONG_MIN", "LONG_MAX"},
    }};
    const Spelling& spelling = spellings.at(static_cast<std::size_t>(type));
    options += fmt::format(" -D{0}={1} -D{0}_BYTES={2} -D{0}_IS_FLOAT={3:d} -D{0}_LOWEST={4} -D{0}_HIGHEST={5}", name,
                           spelling.type, bytes_per_voxel(type), type == VoxelType::float32, spelling.lowest,
                           spelling.highest);
    constexpr std::array truths{"char", "short", "int", "long"};
    return define(fmt::format("{}_TRUTH", name), truths.at(std::countr_zero<std::uint64_t>(bytes_per_voxel(type))));
}

Program& Program::round_correctly(const DeviceInfo& device) {
    if (device.can_round_correctly) options += " -cl-fp32-correctly-rounded-divide-sqrt";
    return *this;
}

std::string Program::source() const {
    std::string text(embedded_files().at("shaders/cl/common/prelude.cl"));
    text += generated;
    for (const std::string& file : files) {
        text += fmt::format("#line 1 \"{}\"\n{}", file, embedded_files().at("shaders/cl/" + file));
    }
    return text;
}

}  // namespace voxwright
