#pragma once

#include <vector>

#include "core/io/files/files.hpp"
#include "core/progress.hpp"

namespace voxwright {

/// The regular files in a folder and its subfolders, sorted. What cannot be entered is left out.
std::vector<Path> files_under(const Path& folder, const Progress& progress = {});

}  // namespace voxwright
