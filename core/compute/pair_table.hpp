#pragma once

#include <functional>
#include <vector>

#include "core/compute/device.hpp"

namespace voxwright {

/// A hash table on the device, in which kernels gather two numbers for each pair of labels. See pair_table.cl.
struct PairTable {
    /// Neither part of a key is 0, except in an entry that is free.
    struct Entry {
        std::uint32_t first, second, value, extra;
    };

    Buffer buffer;
    /// One less than the number of entries. Kernels take it after the buffer.
    std::uint32_t mask = 0;
    /// A copy of all entries, in their places.
    std::vector<Entry> entries;

    /// Has `fill` launch its kernel on an empty table, and again on a larger one for as long as that overflows.
    static PairTable gather(Device& device, std::int64_t expected, const std::function<void(const PairTable&)>& fill);
    /// What `gather` allocates at first, for few entries.
    static constexpr std::int64_t least_entries = 1 << 14;
    static constexpr std::int64_t least_bytes = 16 * least_entries + 256;
};

}  // namespace voxwright
