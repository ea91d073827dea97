#include "core/compute/device.hpp"

#include <algorithm>

#include "core/compute/buffer_pool.hpp"
#include "core/compute/memory_budget.hpp"
#include "core/compute/opencl.hpp"
#include "core/compute/program_cache.hpp"
#include "core/error.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t gpu_items_per_group = 256;
constexpr std::int64_t cpu_items_per_work_item = 1024;
/// A CPU processes this many items, of 16 or 32 voxels each, in a few tens of milliseconds at most.
constexpr std::int64_t cpu_items_per_launch = 1 << 19;

cl::Context make_context(const cl::Device& device, const std::optional<GlxHandles>& gl) {
    const auto property = [](const void* handle) { return reinterpret_cast<cl_context_properties>(handle); };
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    std::vector<cl_context_properties> properties{CL_CONTEXT_PLATFORM, property(platform())};
    if (gl) {
        properties.insert(properties.end(),
                          {CL_GL_CONTEXT_KHR, property(gl->context), CL_GLX_DISPLAY_KHR, property(gl->display)});
    }
    properties.push_back(0);
    cl_int status = CL_SUCCESS;
    cl::Context context(device, properties.data(), nullptr, nullptr, &status);
    check_opencl(status, gl ? "share the OpenGL context" : "start");
    return context;
}

/// NVIDIA's cards from compute capability 9 on take the minimum or maximum of two pairs of 16 bits in one instruction.
bool has_paired_extrema(const cl::Device& device) {
    constexpr cl_device_info compute_capability_major = 0x4000;
    cl_uint major = 0;
    return device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_device_attribute_query") != std::string::npos &&
           device.getInfo(compute_capability_major, &major) == CL_SUCCESS && major >= 9;
}

std::string common_options(const cl::Device& device, const DeviceInfo& info, KernelStyle style) {
    const bool gpu = style == KernelStyle::gpu;
    Program common{.options = "-cl-std=CL1.2 -w"};
    common.define("GPU_STYLE", gpu ? 1 : 0);
    common.define("ITEMS_PER_WORK_ITEM", gpu ? 1 : cpu_items_per_work_item);
    common.define("ON_POCL_CPU", !info.is_gpu && info.platform == pocl_platform ? 1 : 0);
    common.define("ON_RUSTICL", info.platform == rusticl_platform ? 1 : 0);
    common.define("SIMULATED", info.platform == "Oclgrind" ? 1 : 0);
    common.define("HAS_PAIRED_EXTREMA", has_paired_extrema(device) ? 1 : 0);
    return common.options;
}

cl::array<cl::size_type, 3> corner(std::int64_t x, std::int64_t y, std::int64_t z) {
    return {static_cast<cl::size_type>(x), static_cast<cl::size_type>(y), static_cast<cl::size_type>(z)};
}

}  // namespace

Device::Watch::Watch(Device& device, Progress progress)
    : device_(device), outer_(std::exchange(device.progress_, std::move(progress))) {}

Device::Watch::~Watch() {
    device_.progress_ = std::move(outer_);
}

Device::Device(DeviceInfo info, const DeviceOptions& options)
    : info_(std::move(info)),
      style_(options.style.value_or(info_.is_gpu ? KernelStyle::gpu : KernelStyle::cpu)),
      native_(std::make_unique<Native>()) {
    native_->device = opencl_devices().at(info_.index);
    native_->context = make_context(native_->device, options.share_with);
    cl_int status = CL_SUCCESS;
    native_->queue = cl::CommandQueue(native_->context, native_->device, 0, &status);
    check_opencl(status, "create a command queue");
    programs_ = std::make_unique<ProgramCache>(*native_, info_, common_options(native_->device, info_, style_));

    // Kernels index vectors of four voxels with 32 bits.
    constexpr std::int64_t largest_addressable = (std::int64_t{1} << 34) - 1;
    const std::int64_t budget = options.memory_budget ? std::min(*options.memory_budget, largest_memory_budget(info_))
                                                      : default_memory_budget(info_);
    pool_ = std::make_shared<BufferPool>(
        *native_,
        BufferPool::Settings{.budget = budget,
                             .largest_buffer = std::min({info_.largest_buffer_bytes, largest_addressable,
                                                         options.largest_buffer_bytes.value_or(largest_addressable)}),
                             .spare = options.spare_bytes,
                             .in_host_memory = !info_.is_gpu,
                             .refuses_beyond = options.refuses_beyond_bytes});
}

Device::~Device() {
    native_->queue.finish();
}

MemoryUse Device::memory() const {
    return pool_->use();
}

void Device::release_idle_memory() {
    pool_->release_idle();
    programs_->release_unused();
}

void Device::restore_memory_budget() {
    pool_->restore_budget();
}

int Device::built_programs() const {
    return programs_->count();
}

double Device::compile_milliseconds() const {
    return programs_->milliseconds();
}

Buffer Device::allocate(std::int64_t bytes) {
    return pool_->allocate(bytes);
}

void Device::clear(const Buffer& buffer, std::int64_t bytes) {
    // The pool rounds every size up to whole vectors.
    const std::int64_t vectors = divide_up(bytes, 16);
    launch_each({{"common/clear.cl"}}, "clear", vectors, {buffer, vectors});
}

Buffer Device::allocate_cleared(std::int64_t bytes) {
    Buffer buffer = allocate(bytes);
    clear(buffer, bytes);
    return buffer;
}

void Device::write(const Buffer& buffer, const Rows& rows, const void* source) {
    if (rows.count * rows.bytes == 0) return;
    const cl::Buffer& memory = buffer.native().memory;
    finish();
    pool_->call_driver("upload the data", [&] {
        return rows.bytes == rows.pitch_bytes
                   ? native_->queue.enqueueWriteBuffer(memory, CL_TRUE, rows.first * rows.bytes,
                                                       rows.count * rows.bytes, source)
                   : native_->queue.enqueueWriteBufferRect(memory, CL_TRUE, corner(0, rows.first, 0), corner(0, 0, 0),
                                                           corner(rows.bytes, rows.count, 1), rows.pitch_bytes, 0,
                                                           rows.bytes, 0, source);
    });
}

void Device::read(const Buffer& buffer, const Rows& rows, void* target) {
    if (rows.count * rows.bytes == 0) return;
    const cl::Buffer& memory = buffer.native().memory;
    finish();
    pool_->call_driver("return the result", [&] {
        return rows.bytes == rows.pitch_bytes
                   ? native_->queue.enqueueReadBuffer(memory, CL_TRUE, rows.first * rows.bytes, rows.count * rows.bytes,
                                                      target)
                   : native_->queue.enqueueReadBufferRect(memory, CL_TRUE, corner(0, rows.first, 0), corner(0, 0, 0),
                                                          corner(rows.bytes, rows.count, 1), rows.pitch_bytes, 0,
                                                          rows.bytes, 0, target);
    });
    downloaded_bytes_ += rows.count * rows.bytes;
}

void Device::copy(const Buffer& source, const Buffer& target, std::int64_t bytes, std::int64_t source_offset,
                  std::int64_t target_offset) {
    if (source == target) return;
    pool_->call_driver("copy a volume", [&] {
        return native_->queue.enqueueCopyBuffer(source.native().memory, target.native().memory, source_offset,
                                                target_offset, bytes);
    });
}

std::shared_ptr<std::byte> Device::map(const Buffer& buffer, std::int64_t offset, std::int64_t bytes,
                                       bool keeps_content) {
    finish();
    void* mapped = nullptr;
    pool_->call_driver("map a slab", [&] {
        cl_int status = CL_SUCCESS;
        mapped = native_->queue.enqueueMapBuffer(buffer.native().memory, CL_TRUE,
                                                 keeps_content ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION, offset,
                                                 bytes, nullptr, nullptr, &status);
        return status == CL_MAP_FAILURE ? CL_OUT_OF_HOST_MEMORY : status;
    });
    return {static_cast<std::byte*>(mapped), [queue = native_->queue, buffer](std::byte* memory) {
                queue.enqueueUnmapMemObject(buffer.native().memory, memory);
                queue.finish();
            }};
}

void Device::launch(const Program& program, const std::string& kernel, std::int64_t groups, std::int64_t group_size,
                    KernelArguments arguments) {
    enqueue(program, kernel, {.count = groups * group_size, .group_size = group_size}, arguments);
}

void Device::launch_in_pieces(const Program& program, const std::string& kernel, std::int64_t groups,
                              std::int64_t group_size, std::int64_t groups_per_piece, KernelArguments arguments) {
    for (std::int64_t first = 0; first < groups; first += groups_per_piece) {
        if (first > 0) finish();
        const std::int64_t count = std::min(groups_per_piece, groups - first);
        enqueue(program, kernel, {first * group_size, count * group_size, group_size}, arguments);
    }
}

std::int64_t Device::groups_per_piece(double operations_per_group) const {
    const double operations_per_unit = info_.is_gpu ? 4e9 : 5e8;
    return (static_cast<std::int64_t>(operations_per_unit / operations_per_group) + 4) * info_.compute_units;
}

void Device::launch_each(const Program& program, const std::string& kernel, std::int64_t count,
                         KernelArguments arguments, double operations) {
    const bool gpu = style_ == KernelStyle::gpu;
    const std::int64_t items_per_group = gpu ? gpu_items_per_group : cpu_items_per_work_item;
    const std::int64_t at_once = groups_per_piece(operations * static_cast<double>(items_per_group));
    launch_in_pieces(program, kernel, divide_up(count, items_per_group), gpu ? items_per_group : 1,
                     gpu ? at_once : std::min(at_once, cpu_items_per_launch / items_per_group), arguments);
}

void Device::enqueue(const Program& program, const std::string& kernel, const Range& range, KernelArguments arguments) {
    progress_.check();
    if (range.count == 0) return;
    pool_->call_driver("run " + kernel, [&]() -> cl_int {
        cl::Kernel function;
        try {
            function = programs_->kernel(program, kernel, range.group_size);
        } catch (const OutOfMemory&) {
            return CL_OUT_OF_HOST_MEMORY;
        }
        cl_uint index = 0;
        for (const KernelArgument& argument : arguments) {
            const cl_int status = argument.buffer_ != nullptr
                                      ? function.setArg(index, argument.buffer_->native().memory)
                                      : function.setArg(index, argument.bytes_.size(), argument.bytes_.data());
            if (status != CL_SUCCESS) return status;
            ++index;
        }
        return native_->queue.enqueueNDRangeKernel(function, cl::NDRange(range.first), cl::NDRange(range.count),
                                                   cl::NDRange(range.group_size));
    });
    // Queued work cannot be cancelled, and on a CPU it takes long enough for that to matter.
    if (!info_.is_gpu) finish();
}

void Device::finish() {
    pool_->check(native_->queue.finish(), "finish its work");
}

}  // namespace voxwright
