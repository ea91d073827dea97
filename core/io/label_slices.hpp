#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/io/format.hpp"

namespace voxwright {

/// Consecutive voxels of a slice that have one label.
struct LabelRun {
    std::size_t start = 0;
    std::size_t end = 0;
    std::uint32_t label = 0;
};

/// One slice of labels, whatever type they are stored in. Its memory is reused from slice to slice.
class LabelSlice {
public:
    /// Throws a clause if a value cannot be a label.
    void read(Reader& reader, std::int64_t z);

    /// Gives the runs of labels other than 0 instead of filling `labels`, which is far faster for a sparse slice.
    std::vector<LabelRun> read_runs(Reader& reader, std::int64_t z);

    std::vector<std::uint32_t> labels;

private:
    std::vector<std::byte> stored_;
};

/// Converts labels to `type`, and puts them into every `stride`th voxel of `bytes`, beginning with the first.
void store_labels(std::span<const std::uint32_t> labels, VoxelType type, std::span<std::byte> bytes,
                  std::size_t stride = 1);

/// Calls `visit(start, length, label)` for each run of one label other than 0. It may change the labels of that run.
template <typename Visit>
void for_each_run(const std::vector<std::uint32_t>& labels, Visit visit) {
    for (std::size_t start = 0, end = 0; start < labels.size(); start = end) {
        const std::uint32_t label = labels[start];
        while (end < labels.size() && labels[end] == label) ++end;
        if (label != 0) visit(start, end - start, label);
    }
}

}  // namespace voxwright
