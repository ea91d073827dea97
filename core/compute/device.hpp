#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/compute/buffer.hpp"
#include "core/compute/device_list.hpp"
#include "core/compute/program.hpp"
#include "core/grid.hpp"
#include "core/progress.hpp"

namespace voxwright {

class BufferPool;
class ProgramCache;

/// GPU kernels use many small work-items and tiles in local memory. CPU kernels use few work-items, which loop along
/// rows with wide vectors.
enum class KernelStyle { gpu, cpu };

/// The GLX handles that OpenCL needs to share the textures of an OpenGL context on X11.
struct GlxHandles {
    void* display = nullptr;
    void* context = nullptr;
};

struct DeviceOptions {
    /// The memory limit. It defaults to `default_memory_budget`, and is capped at `largest_memory_budget`.
    std::optional<std::int64_t> memory_budget;
    /// Extra bytes of idle buffers to cache, so that repeated work allocates nothing.
    std::int64_t spare_bytes = 0;
    /// By default, the style that suits the device. Tests run both on any device.
    std::optional<KernelStyle> style;
    std::optional<GlxHandles> share_with;
    /// For tests: a smaller limit on one allocation than the device's own.
    std::optional<std::int64_t> largest_buffer_bytes;
    /// For tests: simulates a driver whose allocations fail beyond this total.
    std::optional<std::int64_t> refuses_beyond_bytes;
};

struct MemoryUse {
    std::int64_t in_use = 0;
    std::int64_t peak = 0;
    /// The budget drops to the available memory whenever an allocation fails in the driver or on the host.
    std::int64_t budget = 0;
    std::int64_t largest_buffer = 0;
};

/// A non-owning reference to one kernel argument, valid during a launch: a buffer or plain bytes.
class KernelArgument {
public:
    KernelArgument(const Buffer& buffer) : buffer_(&buffer) {}

    template <typename T>
        requires std::is_trivially_copyable_v<T>
    KernelArgument(const T& value) : bytes_(std::as_bytes(std::span(&value, 1))) {}

private:
    friend class Device;
    const Buffer* buffer_ = nullptr;
    std::span<const std::byte> bytes_;
};

using KernelArguments = std::initializer_list<KernelArgument>;

/// Strided rows of bytes in a buffer, which are contiguous on the host.
struct Rows {
    std::int64_t first = 0;
    std::int64_t count = 0;
    std::int64_t bytes = 0;
    std::int64_t pitch_bytes = 0;
};

/// One OpenCL device with its queue, programs and memory. One thread uses it at a time.
class Device {
public:
    struct Native;

    /// Within its scope, every launch may throw `Cancelled`, and launchers report to `progress`.
    class Watch {
    public:
        Watch(Device& device, Progress progress);
        ~Watch();
        Watch(const Watch&) = delete;
        Watch& operator=(const Watch&) = delete;

    private:
        Device& device_;
        Progress outer_;
    };

    explicit Device(DeviceInfo info, const DeviceOptions& options = {});
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] const DeviceInfo& info() const { return info_; }
    [[nodiscard]] KernelStyle style() const { return style_; }
    [[nodiscard]] const Native& native() const { return *native_; }
    [[nodiscard]] const Progress& progress() const { return progress_; }
    [[nodiscard]] MemoryUse memory() const;
    /// The total time spent compiling programs.
    [[nodiscard]] double compile_milliseconds() const;
    [[nodiscard]] int built_programs() const;
    /// The total number of bytes read back to the host.
    [[nodiscard]] std::int64_t downloaded_bytes() const { return downloaded_bytes_; }

    /// Frees the idle buffers, and the programs that have not run since the last call. Call it when other work begins.
    void release_idle_memory();
    /// Restores the budget that failed allocations have lowered, since other programs may have freed memory by now.
    void restore_memory_budget();

    Buffer allocate(std::int64_t bytes);
    void write(const Buffer& buffer, const Rows& rows, const void* source);
    void read(const Buffer& buffer, const Rows& rows, void* target);
    void copy(const Buffer& source, const Buffer& target, std::int64_t bytes, std::int64_t source_offset = 0,
              std::int64_t target_offset = 0);
    /// Maps part of a buffer into host memory. Any thread may use it while the device works on other buffers, but the
    /// device's own thread must release it. Unless `keeps_content` is set, the caller must overwrite the bytes.
    std::shared_ptr<std::byte> map(const Buffer& buffer, std::int64_t offset, std::int64_t bytes, bool keeps_content);
    void clear(const Buffer& buffer, std::int64_t bytes);
    /// A buffer of zeros.
    Buffer allocate_cleared(std::int64_t bytes);

    template <typename T>
    Buffer upload(const std::vector<T>& values) {
        const auto bytes = static_cast<std::int64_t>(values.size() * sizeof(T));
        Buffer buffer = allocate(bytes);
        write(buffer, {0, 1, bytes, bytes}, values.data());
        return buffer;
    }

    template <typename T>
    std::vector<T> download(const Buffer& buffer, std::int64_t count) {
        std::vector<T> values(count);
        const auto bytes = static_cast<std::int64_t>(count * sizeof(T));
        read(buffer, {0, 1, bytes, bytes}, values.data());
        return values;
    }

    /// Runs `groups` work-groups in one dimension. PoCL recompiles for each `group_size`, so keep it fixed.
    void launch(const Program& program, const std::string& kernel, std::int64_t groups, std::int64_t group_size,
                KernelArguments arguments);
    /// Launches a slow kernel `groups_per_piece` groups at a time, and checks for cancellation in between. The kernel
    /// must derive its group index from the global id.
    void launch_in_pieces(const Program& program, const std::string& kernel, std::int64_t groups,
                          std::int64_t group_size, std::int64_t groups_per_piece, KernelArguments arguments);
    /// How many groups of so many operations each take some tens of milliseconds together. A longer launch cannot be
    /// cancelled, and the driver of a card with a display resets it after a few seconds.
    [[nodiscard]] std::int64_t groups_per_piece(double operations_per_group) const;
    /// Runs a kernel whose body is a FOR_EACH over `count` items, in pieces. An item takes at most about `operations`.
    void launch_each(const Program& program, const std::string& kernel, std::int64_t count, KernelArguments arguments,
                     double operations = 500);
    void finish();

private:
    struct Range {
        std::int64_t first = 0;
        std::int64_t count = 0;
        std::int64_t group_size = 1;
    };

    void enqueue(const Program& program, const std::string& kernel, const Range& range, KernelArguments arguments);

    DeviceInfo info_;
    KernelStyle style_;
    std::unique_ptr<Native> native_;
    std::unique_ptr<ProgramCache> programs_;
    std::shared_ptr<BufferPool> pool_;
    Progress progress_;
    std::int64_t downloaded_bytes_ = 0;
};

}  // namespace voxwright
