#include "core/compute/buffer_pool.hpp"

#include <algorithm>
#include <cstdlib>

#include <sys/mman.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr std::size_t most_idle_buffers = 64;
constexpr std::int64_t huge_page = 2 << 20;

cl::Buffer make_buffer(const cl::Context& context, std::int64_t bytes, bool in_host_memory) {
    // PoCL would take small pages. They fault one by one when first used, and a walk along z meets a new one each step.
    std::unique_ptr<void, decltype(&std::free)> pages(nullptr, &std::free);
    if (in_host_memory && bytes >= huge_page) {
        pages.reset(std::aligned_alloc(huge_page, round_up(bytes, huge_page)));
        if (!pages) throw std::bad_alloc();
        madvise(pages.get(), round_up(bytes, huge_page), MADV_HUGEPAGE);
    }
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(context, CL_MEM_READ_WRITE | (pages ? CL_MEM_USE_HOST_PTR : 0), bytes, pages.get(), &status);
    check_opencl(status, "allocate " + describe_bytes(bytes));
    if (pages)
        buffer.setDestructorCallback([](cl_mem /*buffer*/, void* memory) { std::free(memory); }, pages.release());
    return buffer;
}

}  // namespace

Buffer BufferPool::allocate(std::int64_t bytes) {
    auto native = std::make_unique<Buffer::Native>(take(round_up(std::max<std::int64_t>(bytes, 1), 256)));
    return Buffer({native.release(), [pool = shared_from_this()](Buffer::Native* returned) {
                       const std::unique_ptr<Buffer::Native> owned(returned);
                       pool->give_back(std::move(*owned));
                   }});
}

void BufferPool::release_idle() {
    const std::scoped_lock lock(mutex_);
    idle_.clear();
    held_ = most_in_use_ = in_use_;
}

MemoryUse BufferPool::use() const {
    const std::scoped_lock lock(mutex_);
    return {.in_use = in_use_, .peak = most_held_, .budget = settings_.budget};
}

Buffer::Native BufferPool::take(std::int64_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (bytes > settings_.largest_buffer) {
        throw OutOfMemory("The work needs {} in one piece, but the device allows only {}.", describe_bytes(bytes),
                          describe_bytes(settings_.largest_buffer));
    }
    if (in_use_ + bytes > settings_.budget) {
        throw OutOfMemory("The work needs at least {} of device memory, but only {} may be used.",
                          describe_bytes(in_use_ + bytes), describe_bytes(settings_.budget));
    }
    most_in_use_ = std::max(most_in_use_, in_use_ + bytes);

    Buffer::Native buffer{.bytes = bytes};
    if (const auto fitting = std::ranges::find(idle_, bytes, &Buffer::Native::bytes); fitting != idle_.end()) {
        buffer = std::move(*fitting);
        idle_.erase(fitting);
    } else {
        // Without a little slack, small buffers that come and go would keep pushing out large ones.
        const std::int64_t slack = most_in_use_ / (32 * huge_page) * (huge_page / 4);
        const std::int64_t allowed = std::min(settings_.budget, most_in_use_ + slack + settings_.spare);
        for (; held_ + bytes > allowed || idle_.size() > most_idle_buffers; idle_.pop_front()) {
            held_ -= idle_.front().bytes;
        }
        buffer.memory = make_buffer(context_, bytes, settings_.in_host_memory);
        held_ += bytes;
        most_held_ = std::max(most_held_, held_);
    }
    in_use_ += bytes;
    return buffer;
}

void BufferPool::give_back(Buffer::Native buffer) {
    const std::scoped_lock lock(mutex_);
    in_use_ -= buffer.bytes;
    idle_.push_back(std::move(buffer));
}

}  // namespace voxwright
