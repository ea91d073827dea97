#pragma once

#include "core/scratch_file.hpp"

namespace voxwright {

/// Verifies PoCL's cached binaries against an index of checksums, because PoCL loads them unchecked. Removes those that
/// fail, and returns whether PoCL can use the folder.
///
/// Binaries missing from the index are added if `may_be_new` is set, that is, if a running process may have written
/// them. Otherwise they cannot be trusted, and are removed along with PoCL's temporary files.
bool verify_pocl_binaries(const Path& folder, bool may_be_new);

}  // namespace voxwright
