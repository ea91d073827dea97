#pragma once

#include <cstdint>

#include "core/compute/device_list.hpp"

namespace voxwright {

/// The largest possible memory budget. On a CPU it is what `ulimit` and the cgroups allow, minus what the compiler, the
/// threads and the readers will need. `processes` share the device and the cgroups, but each has its own `ulimit`.
std::int64_t largest_memory_budget(const DeviceInfo& device, std::int64_t processes = 1);

/// Like `largest_memory_budget`, but leaves room for textures and the desktop on a GPU, and for other programs on a
/// CPU.
std::int64_t default_memory_budget(const DeviceInfo& device, std::int64_t processes = 1);

/// Whether the limits currently allow `bytes` more. Without memory PoCL's compiler aborts, and a cgroup kills the
/// process.
bool host_has_room_for(std::int64_t bytes);

}  // namespace voxwright
