#pragma once

#include "core/compute/device.hpp"

namespace voxwright {

/// Replaces each of `count` 32-bit numbers by the sum of those before it, and returns the sum of all.
std::uint32_t exclusive_scan(Device& device, const Buffer& numbers, std::int64_t count);

/// At most what `exclusive_scan` allocates.
std::int64_t scan_scratch_bytes(std::int64_t count);

}  // namespace voxwright
