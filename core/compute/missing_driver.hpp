#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "core/compute/device_list.hpp"

namespace voxwright {

/// If the computer has a graphics card that may be faster than `used`, but that none of the `devices` stands for: a
/// sentence that names the driver to install. `bus` has a folder for each PCI device, as Linux lists them.
std::optional<std::string> missing_driver(const DeviceInfo& used, std::span<const DeviceInfo> devices,
                                          const std::filesystem::path& bus = "/sys/bus/pci/devices");

}  // namespace voxwright
