#pragma once

#include <cstdint>

namespace voxwright {

inline constexpr std::int64_t huge_page = 2 << 20;

/// The memory behind a buffer of a CPU device, aligned to pages.
class HostPages {
public:
    explicit HostPages(std::int64_t bytes);
    ~HostPages();
    HostPages(const HostPages&) = delete;
    HostPages& operator=(const HostPages&) = delete;

    /// Null if the system refused.
    [[nodiscard]] void* data() const { return data_; }

private:
    void* data_ = nullptr;
    void* mapping_ = nullptr;  // null for memory from the heap
    std::size_t mapped_bytes_ = 0;
};

}  // namespace voxwright
