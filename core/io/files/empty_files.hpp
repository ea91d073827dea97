#pragma once

#include <vector>

#include "core/io/files/files.hpp"

namespace voxwright {

/// Adds a warning that names the files of 0 bytes in a folder of slices, which a failed copy leaves behind. Hidden ones
/// do not count.
void warn_of_empty_files(std::vector<Path> empty, const Path& folder, std::vector<std::string>& warnings);

}  // namespace voxwright
