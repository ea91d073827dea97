#pragma once

#include "app/document/work.hpp"
#include "core/io/files.hpp"

namespace voxwright {

/// The shell command that gives what the window shows, without any touch-ups.
/// `strokes` is named only if a step learns from them.
std::string command_text(const Work& work, const Path& volume, const Path& strokes);

/// The value of --memory, such as "512M". Throws a `UsageError`.
std::int64_t parse_memory(const std::string& text);

}  // namespace voxwright
