#pragma once

#include <functional>
#include <vector>

#include "core/compute/device.hpp"

namespace voxwright {

/// A hash table on the device, in which kernels accumulate two numbers for each pair of labels. See pair_table.cl.
struct PairTable {
    /// Both parts of a key are non-zero, except in an empty slot.
    struct Entry {
        std::uint32_t first, second, value, extra;
    };

    Buffer buffer;
    /// The number of slots minus one. Kernels take it as the argument after the buffer.
    std::uint32_t mask = 0;
    /// A host copy of all slots, in table order.
    std::vector<Entry> entries;

    /// Calls `launch` to run its kernel on an empty table, and retries with a larger table until it does not overflow.
    static PairTable fill(Device& device, std::int64_t expected, const std::function<void(const PairTable&)>& launch);
    /// The same, with `entries`.
    static PairTable gather(Device& device, std::int64_t expected, const std::function<void(const PairTable&)>& launch);
    [[nodiscard]] std::vector<Entry> download(Device& device) const {
        return device.download<Entry>(buffer, std::int64_t{mask} + 1);
    }
    /// The smallest number of slots that `gather` allocates.
    static constexpr std::int64_t least_entries = 1 << 14;
    static constexpr std::int64_t least_bytes = 16 * least_entries + 256;
};

}  // namespace voxwright
