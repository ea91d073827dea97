#include "core/compute/missing_driver.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include <fmt/format.h>

namespace voxwright {

namespace {

struct GpuMaker {
    std::uint32_t vendor;
    std::string_view name;
    std::string_view driver;
    /// Whether its GPU is likely to beat an integrated one of another maker.
    bool makes_fast_cards;
};

constexpr std::array<GpuMaker, 3> gpu_makers{{
    {0x10de, "NVIDIA", "NVIDIA's own driver with its OpenCL part (nvidia-opencl-icd on Debian)", true},
    {0x1002, "AMD", "ROCm's OpenCL runtime (rocm-opencl-icd)", true},
    {0x8086, "Intel", "Intel's compute runtime (intel-opencl-icd)", false},
}};

std::uint32_t hexadecimal_in(const std::filesystem::path& path) {
    std::uint32_t number = 0;
    std::ifstream(path) >> std::hex >> number;
    return number;
}

std::set<std::uint32_t> vendors_of_cards(const std::filesystem::path& bus) {
    constexpr std::uint32_t display_controller = 0x03;
    std::set<std::uint32_t> vendors;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(bus, ignored)) {
        if (hexadecimal_in(entry.path() / "class") >> 16 == display_controller)
            vendors.insert(hexadecimal_in(entry.path() / "vendor"));
    }
    return vendors;
}

}  // namespace

std::optional<std::string> missing_driver(const DeviceInfo& used, std::span<const DeviceInfo> devices,
                                          const std::filesystem::path& bus) {
    if (used.is_discrete) return std::nullopt;
    const std::set<std::uint32_t> present = vendors_of_cards(bus);
    for (const GpuMaker& maker : gpu_makers) {
        const auto is_its_gpu = [&](const DeviceInfo& own) { return own.is_gpu && own.vendor == maker.vendor; };
        if (!present.contains(maker.vendor) || std::ranges::any_of(devices, is_its_gpu)) continue;
        if (used.is_gpu && !maker.makes_fast_cards) continue;
        return fmt::format("Voxwright computes on {}, since the {} GPU has no OpenCL driver. To use it, install {}.",
                           used.is_gpu ? used.name : "the CPU", maker.name, maker.driver);
    }
    return std::nullopt;
}

}  // namespace voxwright
