#pragma once

#include <cstdint>
#include <vector>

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

/// Asks for huge pages for the part of that memory which they fit.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Value-initialised rows. In small pages, a long table spends most of its time on page faults.
template <typename Row>
std::vector<Row> rows_in_huge_pages(std::size_t count) {
    std::vector<Row> rows;
    rows.reserve(count);
    prefer_huge_pages(rows.data(), count * sizeof(Row));
    rows.resize(count);
    return rows;
}

}  // namespace voxwright
