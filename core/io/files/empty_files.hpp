#pragma once

#include <vector>

#include "core/io/files/files.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// Adds a warning that names the empty files in a folder of slices, which a failed copy leaves behind. Hidden files are
/// ignored.
void warn_of_empty_files(std::vector<Path> empty, const Path& folder, Warnings& warnings);

}  // namespace voxwright
