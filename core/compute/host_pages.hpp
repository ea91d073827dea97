#pragma once

#include <cstdint>

namespace voxwright {

inline constexpr std::int64_t huge_page = 2 << 20;

/// Page-aligned host memory that backs a buffer of a CPU device.
class HostPages {
public:
    explicit HostPages(std::int64_t bytes);
    ~HostPages();
    HostPages(const HostPages&) = delete;
    HostPages& operator=(const HostPages&) = delete;

    /// Null if the allocation failed.
    [[nodiscard]] void* data() const { return data_; }

private:
    void* data_ = nullptr;
    void* mapping_ = nullptr;  // null for memory from the heap
    std::size_t mapped_bytes_ = 0;
};

}  // namespace voxwright
