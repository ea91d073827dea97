#pragma once

#include <algorithm>

#include "core/compute/device.hpp"

namespace voxwright {

/// Runs two passes over `slices`, `depth` at a time: `read(first, count)` makes a slab from the input, and `write(slab,
/// first, count)` makes output from that slab. Reading stays one slab ahead, so the output may overwrite the input as
/// long as no halo exceeds `depth`. Two slabs exist at a time.
template <typename Read, typename Write>
void pass_through_slabs(Device& device, std::int64_t slices, std::int64_t depth, Read read, Write write) {
    const auto count_from = [&](std::int64_t first) { return std::min(depth, slices - first); };
    auto slab = read(0, count_from(0));
    for (std::int64_t first = 0; first < slices; first += depth) {
        auto next = first + depth < slices ? read(first + depth, count_from(first + depth)) : decltype(slab){};
        write(slab, first, count_from(first));
        slab = std::move(next);
        device.progress().advance(static_cast<double>(first + count_from(first)) / static_cast<double>(slices));
    }
}

}  // namespace voxwright
