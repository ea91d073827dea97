#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "core/compute/opencl.hpp"

namespace voxwright {

/// Hands out device memory within a budget, and keeps returned buffers for the next request of their size:
/// a fresh allocation costs as much as a fast filter.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
public:
    struct Settings {
        std::int64_t budget = 0;
        std::int64_t largest_buffer = 0;
        /// How far idle buffers may raise the memory held above the most that was ever in use.
        std::int64_t spare = 0;
        /// Whether the device is a CPU, whose memory is ours.
        bool in_host_memory = false;
    };

    BufferPool(cl::Context context, Settings settings) : context_(std::move(context)), settings_(settings) {}

    Buffer allocate(std::int64_t bytes);
    void release_idle();
    [[nodiscard]] MemoryUse use() const;

private:
    Buffer::Native take(std::int64_t bytes);
    void give_back(Buffer::Native buffer);

    cl::Context context_;
    Settings settings_;
    mutable std::mutex mutex_;
    std::deque<Buffer::Native> idle_;  // oldest first
    std::int64_t in_use_ = 0;
    std::int64_t held_ = 0;
    std::int64_t most_in_use_ = 0;
    std::int64_t most_held_ = 0;
};

}  // namespace voxwright
