#pragma once

#include "core/compute/device.hpp"

namespace voxwright {

/// Exclusive prefix sum of `count` 32-bit numbers, in place. Returns the total.
std::uint32_t exclusive_scan(Device& device, const Buffer& numbers, std::int64_t count);

/// An upper bound on the memory that `exclusive_scan` allocates.
std::int64_t scan_scratch_bytes(std::int64_t count);

}  // namespace voxwright
