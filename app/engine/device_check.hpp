#pragma once

#include <filesystem>

#include "core/compute/device_list.hpp"
#include "core/warning.hpp"

namespace voxwright {

struct UsableDevices {
    /// Never empty. The best comes first, and any others are GPUs of the same kind.
    std::vector<DeviceInfo> devices;
    /// One for each device that was passed over, because it has failed the test.
    Warnings warnings;
};

/// The best of the devices that match `choice`, as for `choose_devices`, among those that pass a known-answer test.
/// Some drivers give wrong results in silence. Each device is tested once for each version of its driver and of the
/// kernels.
UsableDevices usable_devices(std::string_view choice);

/// A file in the user's cache, whose name changes with the device, its driver and the kernels.
std::filesystem::path cache_file_for(const DeviceInfo& device, std::string_view ending);

}  // namespace voxwright
