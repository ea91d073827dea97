#pragma once

#include <string>
#include <string_view>

#include "core/atomic_file.hpp"
#include "core/scratch_file.hpp"

namespace voxwright {

/// The last component of a path, ignoring a trailing slash.
std::string name_of_source(const Path& path);

/// The path of `source` with its extension replaced by `ending`.
Path beside(const Path& source, const std::string& ending);

/// The first `most_bytes` of a file, or all of it if it is shorter.
std::string read_start(const Path& path, std::size_t most_bytes);

inline constexpr std::size_t most_text_bytes = 64 << 20;

/// Reads a whole text file, such as a model.
std::string read_text(const Path& path);

void write_text(const Path& path, std::string_view text);

}  // namespace voxwright
