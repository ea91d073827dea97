#pragma once

#include <cstdint>

#include "core/compute/device_list.hpp"

namespace voxwright {

/// The most that the device can hold. On a CPU, that is what `ulimit` and the cgroups leave, less what the compiler,
/// the threads and the readers will need. `processes` share the device and the cgroups, but each has its own `ulimit`.
std::int64_t largest_memory_budget(const DeviceInfo& device, std::int64_t processes = 1);

/// The same, but it also leaves room for textures and the desktop on a GPU, and for other programs on a CPU.
std::int64_t default_memory_budget(const DeviceInfo& device, std::int64_t processes = 1);

/// Whether the limits allow so much more just now. PoCL's compiler aborts without memory, and a cgroup kills.
bool host_has_room_for(std::int64_t bytes);

}  // namespace voxwright
