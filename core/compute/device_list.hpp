#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace voxwright {

inline constexpr std::string_view pocl_platform = "Portable Computing Language";
inline constexpr std::string_view rusticl_platform = "rusticl";

struct DeviceInfo {
    int index = 0;
    std::string name;
    std::string platform;
    std::string driver;
    bool is_gpu = false;
    /// Whether it is a GPU with memory of its own.
    bool is_discrete = false;
    /// The PCI number of its maker.
    std::uint32_t vendor = 0;
    /// The same for one card in all processes of a machine, whichever cards each may see. 0 if the driver does not
    /// tell.
    std::uint64_t card = 0;
    /// Whether the device supports correctly rounded float division and square roots.
    bool can_round_correctly = false;
    int compute_units = 0;
    std::int64_t largest_group = 0;
    std::int64_t local_memory_bytes = 0;
    std::int64_t memory_bytes = 0;
    std::int64_t largest_buffer_bytes = 0;
};

/// Every OpenCL device. Throws an `Error` that says what to install if there is none.
std::vector<DeviceInfo> list_devices();

/// Puts discrete GPUs first, then integrated ones, and CPUs last.
void sort_best_first(std::vector<DeviceInfo>& devices);

/// The devices that match `choice`, best first; never empty. `choice` is a number, "gpu", "cpu", or empty for any.
std::vector<DeviceInfo> choose_devices(std::string_view choice);

}  // namespace voxwright
