#pragma once

#include <vector>

#include "core/scratch_file.hpp"

namespace voxwright {

/// Slices in a scratch file. Those of masks and labels are kept as runs, which spares most of the disk and its time.
/// Threads may use different slices at once.
class SliceFile {
public:
    SliceFile(const Path& folder, std::int64_t slice_bytes, std::int64_t slices)
        : file_(folder), slice_bytes_(slice_bytes), run_counts_(slices) {}

    /// Both take a whole slice, or the part of one that begins at `start`.
    void write(std::int64_t slice, std::int64_t start, std::span<const std::byte> bytes);
    void read(std::int64_t slice, std::int64_t start, std::span<std::byte> bytes) const;

private:
    ScratchFile file_;
    std::int64_t slice_bytes_;
    /// Each slice has its full room in the file, and 0 here if it fills that as it is.
    std::vector<std::size_t> run_counts_;
};

}  // namespace voxwright
