#pragma once

#include "core/io/zip/private_folder.hpp"
#include "core/progress.hpp"

namespace voxwright {

/// Unpacks a zip into a folder of the same name within `folder`, and returns that. What macOS and Windows add to
/// folders is left out. Every entry, the total size and the free disk space are checked before anything is written.
/// Errors name no entry, since scanners name folders after patients.
Path unpack_zip(const Path& zip, const PrivateFolder& folder, const Progress& progress);

}  // namespace voxwright
