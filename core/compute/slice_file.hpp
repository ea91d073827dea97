#pragma once

#include <vector>

#include "core/scratch_file.hpp"

namespace voxwright {

/// Stores slices in a scratch file. Masks and labels are run-length encoded, which saves most of the disk space and
/// time. Threads may access different slices concurrently.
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
    /// The number of runs in each slice, or 0 if it is stored raw. Every slice has its full size reserved in the file.
    std::vector<std::size_t> run_counts_;
};

}  // namespace voxwright
