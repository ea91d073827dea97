#pragma once

#include <string>
#include <string_view>

#include "core/atomic_file.hpp"
#include "core/scratch_file.hpp"

namespace voxwright {

/// The last part of a path, also of a folder that ends in a slash.
std::string name_of_source(const Path& path);

/// A file next to `source`, with its name but `ending` for its extension.
Path beside(const Path& source, const std::string& ending);

/// The first `most_bytes` of a file, or all of it if it is shorter.
std::string read_start(const Path& path, std::size_t most_bytes);

inline constexpr std::size_t most_text_bytes = 64 << 20;

/// A whole file of text, such as a model.
std::string read_text(const Path& path);

void write_text(const Path& path, std::string_view text);

}  // namespace voxwright
