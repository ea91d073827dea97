#pragma once

#include "core/io/format.hpp"

namespace voxwright::seg {

/// Reads an RT Structure Set (PS3.3 C.8.8.5 and C.8.8.6), and fills its contours on `OpenOptions::scan_grid`.
std::unique_ptr<Reader> read_rtstruct(const Path& path, const OpenOptions& options, const Progress& progress);

}  // namespace voxwright::seg
