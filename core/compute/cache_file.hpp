#pragma once

#include <optional>
#include <string>

#include "core/scratch_file.hpp"

namespace voxwright {

/// XDG_CACHE_HOME, or else ~/.cache. Empty if there is neither.
Path user_cache_folder();

/// Empty if the file is missing or fails its checksum. A driver may crash on a damaged binary.
std::optional<std::string> read_cache_file(const Path& path);

/// Writes the content atomically, preceded by its checksum. A cache only saves time, so a failure returns false instead
/// of throwing.
bool write_cache_file(const Path& path, const std::string& content);

}  // namespace voxwright
