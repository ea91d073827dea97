#include "core/compute/pair_table.hpp"

#include <bit>

#include "core/error.hpp"

namespace voxwright {

PairTable PairTable::gather(Device& device, std::int64_t expected,
                            const std::function<void(const PairTable&)>& launch) {
    PairTable table = fill(device, expected, launch);
    table.entries = table.download(device);
    return table;
}

PairTable PairTable::fill(Device& device, std::int64_t expected, const std::function<void(const PairTable&)>& launch) {
    constexpr std::int64_t most_entries = std::int64_t{1} << 31;
    auto count = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(std::max(2 * expected, least_entries)));
    for (; count <= most_entries; count *= 4) {
        // One extra entry at the end flags an overflow.
        PairTable table{device.allocate_cleared(16 * (count + 1)), static_cast<std::uint32_t>(count - 1)};
        launch(table);
        std::uint32_t overflowed = 0;
        device.read(table.buffer, {4 * count, 1, 4, 4}, &overflowed);
        if (overflowed == 0) return table;
    }
    throw Error("There are too many labels.");
}

}  // namespace voxwright
