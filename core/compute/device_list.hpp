#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace voxwright {

struct DeviceInfo {
    int index = 0;
    std::string name;
    std::string platform;
    std::string driver;
    bool is_gpu = false;
    bool has_double = false;
    /// Whether the device supports correctly rounded float division and square roots.
    bool can_round_correctly = false;
    int compute_units = 0;
    std::int64_t local_memory_bytes = 0;
    std::int64_t memory_bytes = 0;
    std::int64_t largest_buffer_bytes = 0;
};

/// Every OpenCL device. Throws an `Error` that says what to install if there is none.
std::vector<DeviceInfo> list_devices();

/// The devices that match `choice`, best first; never empty. `choice` is a number, "gpu", "cpu", or empty for any.
std::vector<DeviceInfo> choose_devices(std::string_view choice);

}  // namespace voxwright
