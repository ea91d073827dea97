#pragma once

#include "app/engine/project/project.hpp"
#include "core/io/files/files.hpp"
#include "core/io/open_options.hpp"

namespace voxwright {

/// The shell command that gives what the window shows, without any hand edits.
/// `strokes` is named only if a step learns from them.
std::string command_text(const Project& project, const Path& volume, const OpenOptions& options, const Path& strokes);

}  // namespace voxwright
