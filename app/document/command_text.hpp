#pragma once

#include "app/document/work.hpp"
#include "core/io/files.hpp"
#include "core/io/open_options.hpp"

namespace voxwright {

/// The shell command that gives what the window shows, without any touch-ups.
/// `strokes` is named only if a step learns from them.
std::string command_text(const Work& work, const Path& volume, const OpenOptions& options, const Path& strokes);

}  // namespace voxwright
