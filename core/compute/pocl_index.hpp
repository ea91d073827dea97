#pragma once

#include "core/scratch_file.hpp"

namespace voxwright {

/// PoCL loads its cached binaries unchecked, so an index beside them holds their checksums. This removes the binaries
/// that fail theirs, and returns whether PoCL can work in the folder.
///
/// Binaries that the index lacks are added if they `may_be_new`, that is, written by a process that is still running.
/// Otherwise nothing vouches for them, and they are removed along with PoCL's temporary files.
bool verify_pocl_binaries(const Path& folder, bool may_be_new);

}  // namespace voxwright
