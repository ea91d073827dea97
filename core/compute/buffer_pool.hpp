#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "core/compute/opencl.hpp"

namespace voxwright {

/// Allocates device memory within a budget, and caches released buffers for the next request of the same size, because
/// a new allocation costs as much as a fast filter. If an allocation fails while no buffer is idle, it lowers the
/// budget to what was available and throws `OutOfMemory`.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
public:
    struct Settings {
        std::int64_t budget = 0;
        std::int64_t largest_buffer = 0;
        /// How far idle buffers may raise the total memory above the peak that was in use.
        std::int64_t spare = 0;
        /// Whether the device is a CPU, whose buffers are in this process's memory.
        bool in_host_memory = false;
        std::optional<std::int64_t> refuses_beyond;
    };

    BufferPool(const Device::Native& native, const Settings& settings)
        : context_(native.context), queue_(native.queue), settings_(settings), budget_(settings.budget) {}

    Buffer allocate(std::int64_t bytes);
    void release_idle();
    void restore_budget();
    [[nodiscard]] MemoryUse use() const;

    /// Wraps a driver call that may allocate. If it runs out of memory, the idle buffers are freed and it is retried.
    /// Finish the queue before a blocking call, or the retry could hide the failure of an earlier command.
    void call_driver(std::string_view action, const std::function<cl_int()>& call);
    /// Like `check_opencl`, but an out-of-memory error also lowers the budget.
    void check(cl_int status, std::string_view action);

private:
    Buffer::Native take(std::int64_t bytes);
    void give_back(Buffer::Native buffer);

    // These need the mutex to be held.
    cl::Buffer create_or_lower_budget(std::int64_t bytes);
    /// Returns nothing if the allocation fails.
    [[nodiscard]] std::optional<cl::Buffer> try_create(std::int64_t bytes) const;
    /// Approximately the largest allocation below `refused` that succeeds.
    [[nodiscard]] std::int64_t available_below(std::int64_t refused) const;
    void free_idle();

    cl::Context context_;
    cl::CommandQueue queue_;
    Settings settings_;
    std::int64_t budget_;
    mutable std::mutex mutex_;
    std::deque<Buffer::Native> idle_;  // oldest first
    std::int64_t in_use_ = 0;
    std::int64_t held_ = 0;
    std::int64_t most_in_use_ = 0;
    std::int64_t most_held_ = 0;
};

}  // namespace voxwright
