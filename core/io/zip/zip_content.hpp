#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// The file or folder that an unpacked zip stands for.
struct ZipContent {
    Path path;
    /// Whether `OpenOptions::series` has picked it among several, and so is used up.
    bool is_picked = false;
};

/// Finds the one volume under `root`, past wrapping folders and files that are no volumes. Throws if there is none, or
/// if there are several and the options pick none of them.
ZipContent find_zip_content(const Path& root, const OpenOptions& options, const Progress& progress);

}  // namespace voxwright
