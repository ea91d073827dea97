#include "core/compute/memory_budget.hpp"

#include <algorithm>
#include <thread>

#include "core/compute/host_memory.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t compiler_bytes = 256 << 20;
/// The memory to compile one more kernel, once the compiler has loaded its libraries.
constexpr std::int64_t compilation_bytes = 128 << 20;
constexpr std::int64_t thread_stack_bytes = 8 << 20;
/// The address space that glibc reserves for each thread's heap.
constexpr std::int64_t thread_arena_bytes = 64 << 20;

/// Under a tight limit the reserve shrinks, so that small jobs are still attempted.
std::int64_t less_reserve(std::int64_t room, std::int64_t reserve) {
    return std::max(room - reserve, room / 4);
}

/// The memory left under the tightest limit, minus `reserve` and the needs of threads that are yet to start.
std::int64_t room_under_limits(std::int64_t processes, std::int64_t reserve, std::int64_t threads) {
    static const std::vector<Path> cgroups = memory_cgroups();
    return std::min({less_reserve(address_space_left(), reserve + threads * (thread_stack_bytes + thread_arena_bytes)),
                     less_reserve(data_segment_left(), reserve + threads * thread_stack_bytes),
                     less_reserve(cgroup_memory_left(cgroups) / processes, reserve)});
}

}  // namespace

std::int64_t largest_memory_budget(const DeviceInfo& device, std::int64_t processes) {
    if (device.is_gpu) return device.memory_bytes / processes;
    // A quarter is set aside for memory outside the budget: the buffers of readers and writers, and tables.
    const std::int64_t room =
        room_under_limits(processes, compiler_bytes, std::thread::hardware_concurrency() + 2) / 4 * 3;
    return std::min(device.memory_bytes / processes, room);
}

std::int64_t default_memory_budget(const DeviceInfo& device, std::int64_t processes) {
    const std::int64_t memory =
        device.is_gpu ? device.memory_bytes : std::min(device.memory_bytes, system_memory_available());
    return std::min(memory / 4 * 3 / processes, largest_memory_budget(device, processes));
}

bool host_has_room_for(std::int64_t bytes) {
    return bytes <= room_under_limits(1, compilation_bytes, 0);
}

}  // namespace voxwright
