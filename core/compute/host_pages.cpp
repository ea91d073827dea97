#include "core/compute/host_pages.hpp"

#include <cstdlib>
#include <memory>

#include <sys/mman.h>

#include "core/grid.hpp"

namespace voxwright {

void prefer_huge_pages(void* start, std::size_t bytes) {
    if (std::align(huge_page, huge_page, start, bytes) != nullptr)
        madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

HostPages::HostPages(std::int64_t bytes) {
    constexpr std::int64_t small_page = 4096;
    if (bytes < huge_page) {
        data_ = std::aligned_alloc(small_page, round_up(bytes, small_page));
        return;
    }
    // The heap would retain freed memory, which would still count against the limits.
    const std::size_t used = round_up(bytes, huge_page);
    std::size_t space = used + huge_page;
    void* start = mmap(nullptr, space, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return;  // NOLINT(performance-no-int-to-ptr)
    mapping_ = start;
    mapped_bytes_ = space;
    data_ = std::align(huge_page, used, start, space);
    // Small pages fault one by one on first use, and each step along z touches a new page.
    prefer_huge_pages(data_, used);
}

HostPages::~HostPages() {
    if (mapping_ != nullptr) {
        munmap(mapping_, mapped_bytes_);
    } else {
        std::free(data_);
    }
}

}  // namespace voxwright
