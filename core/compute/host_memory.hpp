#pragma once

// How many more bytes Linux allows this process. Where there is no limit, these return a huge number.

#include <cstdint>
#include <vector>

#include "core/scratch_file.hpp"

namespace voxwright {

/// What is left under `ulimit -v`.
std::int64_t address_space_left();
/// What is left under `ulimit -d`.
std::int64_t data_segment_left();
/// What the system can provide without swapping.
std::int64_t system_memory_available();

/// The folders of the process's memory cgroups, v1 or v2, and of their parents. Tests give another `root`.
std::vector<Path> memory_cgroups(const Path& root = "/");
/// What is left under the tightest cgroup limit. The page cache counts as free, since the kernel drops it first.
std::int64_t cgroup_memory_left(const std::vector<Path>& cgroups);

}  // namespace voxwright
