#include "core/compute/buffer_pool.hpp"

#include <algorithm>

#include "core/compute/host_pages.hpp"
#include "core/compute/memory_budget.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr std::size_t most_idle_buffers = 64;
/// With less free memory than this, a driver's out-of-resources error is treated as out of memory.
constexpr std::int64_t driver_working_bytes = 64 << 20;

/// NVIDIA's CL_OUT_OF_RESOURCES can also mean a kernel that is too large, or one that crashed.
bool may_be_refusal(cl_int status) {
    return is_out_of_memory(status) || status == CL_OUT_OF_RESOURCES;
}

/// PoCL would allocate at the first use, and abort if that fails.
cl_int create_in_host_memory(const cl::Context& context, std::int64_t bytes, cl::Buffer& buffer) {
    if (bytes >= huge_page && !host_has_room_for(bytes)) return CL_OUT_OF_HOST_MEMORY;
    auto pages = std::make_unique<HostPages>(bytes);
    if (pages->data() == nullptr) return CL_OUT_OF_HOST_MEMORY;
    cl_int status = CL_SUCCESS;
    buffer = cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, pages->data(), &status);
    if (status != CL_SUCCESS) return status;
    return buffer.setDestructorCallback([](cl_mem /*buffer*/, void* own) { delete static_cast<HostPages*>(own); },
                                        pages.release());
}

/// NVIDIA allocates on first use, so a few bytes are written to detect an allocation failure now.
cl_int create_on_device(const cl::Context& context, const cl::CommandQueue& queue, std::int64_t bytes,
                        cl::Buffer& buffer) {
    cl_int status = CL_SUCCESS;
    buffer = cl::Buffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
    return status == CL_SUCCESS ? queue.enqueueFillBuffer(buffer, cl_uint{0}, 0, sizeof(cl_uint)) : status;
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

void BufferPool::restore_budget() {
    const std::scoped_lock lock(mutex_);
    budget_ = settings_.budget;
}

MemoryUse BufferPool::use() const {
    const std::scoped_lock lock(mutex_);
    return {.in_use = in_use_, .peak = most_held_, .budget = budget_, .largest_buffer = settings_.largest_buffer};
}

void BufferPool::call_driver(std::string_view action, const std::function<cl_int()>& call) {
    cl_int status = call();
    if (may_be_refusal(status)) {
        release_idle();
        check(queue_.finish(), "finish its work");
        status = call();
    }
    check(status, action);
}

void BufferPool::check(cl_int status, std::string_view action) {
    if (may_be_refusal(status)) {
        const std::scoped_lock lock(mutex_);
        free_idle();
        if (status == CL_OUT_OF_RESOURCES && !try_create(driver_working_bytes))
            status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        // The driver does not report how much memory was missing.
        if (is_out_of_memory(status)) budget_ = std::min(budget_, in_use_) / 4 * 3;
    }
    check_opencl(status, action);
}

Buffer::Native BufferPool::take(std::int64_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (bytes > settings_.largest_buffer) {
        throw OutOfMemory("The work needs {} in one buffer, but the device allows only {}.", describe_bytes(bytes),
                          describe_bytes(settings_.largest_buffer));
    }
    if (in_use_ + bytes > budget_) {
        throw OutOfMemory("The work needs at least {} of device memory, but only {} may be used.",
                          describe_bytes(in_use_ + bytes), describe_bytes(budget_));
    }
    most_in_use_ = std::max(most_in_use_, in_use_ + bytes);

    Buffer::Native buffer{.bytes = bytes};
    if (const auto fitting = std::ranges::find(idle_, bytes, &Buffer::Native::bytes); fitting != idle_.end()) {
        buffer = std::move(*fitting);
        idle_.erase(fitting);
    } else {
        // Without some slack, short-lived small buffers would keep evicting large ones.
        const std::int64_t slack = most_in_use_ / (32 * huge_page) * (huge_page / 4);
        const std::int64_t allowed = std::min(budget_, most_in_use_ + slack + settings_.spare);
        for (; held_ + bytes > allowed || idle_.size() > most_idle_buffers; idle_.pop_front()) {
            held_ -= idle_.front().bytes;
        }
        buffer.memory = create_or_lower_budget(bytes);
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

cl::Buffer BufferPool::create_or_lower_budget(std::int64_t bytes) {
    if (auto buffer = try_create(bytes)) return *buffer;
    free_idle();
    if (auto buffer = try_create(bytes)) return *buffer;
    budget_ = in_use_ + available_below(bytes);
    most_in_use_ = in_use_;
    throw OutOfMemory("The work needs at least {} of device memory, but only {} are free; close other programs.",
                      describe_bytes(in_use_ + bytes), describe_bytes(budget_));
}

std::optional<cl::Buffer> BufferPool::try_create(std::int64_t bytes) const {
    if (settings_.refuses_beyond && held_ + bytes > *settings_.refuses_beyond) return std::nullopt;
    cl::Buffer buffer;
    const cl_int status = settings_.in_host_memory ? create_in_host_memory(context_, bytes, buffer)
                                                   : create_on_device(context_, queue_, bytes, buffer);
    if (may_be_refusal(status)) return std::nullopt;
    check_opencl(status, "allocate " + describe_bytes(bytes));
    return buffer;
}

std::int64_t BufferPool::available_below(std::int64_t refused) const {
    std::int64_t granted = 0;
    while (refused - granted > std::max<std::int64_t>(refused / 16, 256)) {
        const std::int64_t middle = (granted + refused) / 2;
        (try_create(middle) ? granted : refused) = middle;
        queue_.finish();
    }
    return granted;
}

void BufferPool::free_idle() {
    idle_.clear();
    held_ = in_use_;
    // A buffer is freed only after the commands that use it. This also fails if a kernel has crashed.
    check_opencl(queue_.finish(), "finish its work");
}

}  // namespace voxwright
