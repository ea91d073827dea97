#pragma once

#include <map>
#include <vector>

#include "core/io/files/files.hpp"

namespace voxwright {

/// An image sequence: files whose names differ only in the numbers of their slice, channel and time point.
struct NumberedFiles {
    /// The files of one channel at one time point, by the number of their slice. Time stamps count from 0.
    using Stack = std::map<double, Path>;

    /// The name with # for each number that varies, such as "root_z#_ch00.tif".
    std::string pattern;
    /// By channel and time point, both counted from 0. A pair that has no files is left out.
    std::map<std::pair<std::int64_t, std::int64_t>, Stack> stacks;
    std::int64_t channels = 1;
    std::int64_t times = 1;
    /// Whether the only number that varies is marked as time. It counts the slices, unless each file is a volume.
    bool may_be_time = false;

    [[nodiscard]] const Path& first() const { return stacks.begin()->second.begin()->second; }
    [[nodiscard]] std::vector<Path> paths() const;
    /// The part of the name before the last number that varies, or else before the extension, in lower case.
    [[nodiscard]] std::string prefix() const;
};

/// Sorts the files of one folder into sequences. A file whose name is like no other is a sequence of its own.
std::vector<NumberedFiles> find_sequences(std::vector<Path> files);

/// The median difference between the numbers of two slices, or 1 for a single slice.
double number_step(const NumberedFiles::Stack& stack);

}  // namespace voxwright
