#pragma once

#include "core/compute/block.hpp"
#include "core/histogram.hpp"

namespace voxwright {

/// Sets each voxel of a uint8 block to the number of closed `intervals` that contain its input value. Comparisons are
/// exact, and NaN is in no interval.
void count_intervals(Device& device, const Block& input, const std::vector<ValueRange>& intervals, const Block& output);

/// What `count_intervals` allocates.
constexpr std::int64_t intervals_scratch_bytes(std::size_t count) {
    return round_up(8 * static_cast<std::int64_t>(count) + 1, 256);
}

}  // namespace voxwright
