#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Both are kinds of DICOM, and must be tried before `dicom_format`. Each takes a file, or a folder without images.
extern const Format dicom_seg_format;
extern const Format rtstruct_format;

/// Whether a file or folder can be opened only with `OpenOptions::scan_grid`.
bool needs_scan_grid(const Path& path);

}  // namespace voxwright
