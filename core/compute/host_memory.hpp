#pragma once

// How many more bytes Linux allows this process. Where there is no limit, each gives a number beyond any memory.

#include <cstdint>
#include <vector>

#include "core/scratch_file.hpp"

namespace voxwright {

/// Under `ulimit -v`.
std::int64_t address_space_left();
/// Under `ulimit -d`.
std::int64_t data_segment_left();
/// Without swapping.
std::int64_t system_memory_available();

/// The folders of the process's memory cgroups, v1 or v2, and of their parents. Tests give another `root`.
std::vector<Path> memory_cgroups(const Path& root = "/");
/// Under the tightest of them. The page cache counts as free, since the kernel drops it first.
std::int64_t cgroup_memory_left(const std::vector<Path>& cgroups);

}  // namespace voxwright
