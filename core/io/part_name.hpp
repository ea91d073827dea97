#pragma once

#include "core/io/files/files.hpp"
#include "core/io/open_options.hpp"

namespace voxwright {

/// Takes endings such as "@channel=1@time=3" or "@series=2" off a name, and sets them in `options`. A file that has
/// just that name comes first.
Path split_part_name(const Path& name, OpenOptions& options);
/// Just the file.
Path file_of_part(const Path& name);

}  // namespace voxwright
