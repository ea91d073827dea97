#include "core/compute/scan.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t chunk = 2048;

}  // namespace

std::uint32_t exclusive_scan(Device& device, const Buffer& numbers, std::int64_t count) {
    if (count == 0) return 0;
    const std::int64_t group_size = device.style() == KernelStyle::gpu ? 256 : 1;
    const Program program = Program{{"common/scan.cl"}}.define("CHUNK", chunk).define("GROUP_SIZE", group_size);

    // Each level scans the totals of the chunks below it, until one number is left.
    struct Level {
        Buffer numbers;
        std::int64_t count;
    };
    std::vector<Level> levels{{numbers, count}};
    do {
        const Level level = levels.back();
        const std::int64_t chunks = divide_up(level.count, chunk);
        levels.push_back({device.allocate(chunks * 4), chunks});
        device.launch(program, "scan_chunks", chunks, group_size, {level.numbers, level.count, levels.back().numbers});
    } while (levels.back().count > 1);

    for (auto upper = std::ssize(levels) - 2; upper > 0; --upper) {
        const Level& level = levels[upper - 1];
        device.launch_each(program, "add_chunk_offsets", level.count,
                           {level.numbers, level.count, levels[upper].numbers});
    }
    return device.download<std::uint32_t>(levels.back().numbers, 1).front();
}

std::int64_t scan_scratch_bytes(std::int64_t count) {
    return 8 * divide_up(count, chunk) + 1024;
}

}  // namespace voxwright
