#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Both are kinds of DICOM, and must be tried before `dicom_format`. Each takes a file, or a folder without images.
extern const Format dicom_seg_format;
extern const Format rtstruct_format;

/// The SEG or RTSTRUCT under a folder that `options.series` names, or else the only one if labels are wanted. Empty if
/// there is none, and an error if several would do.
Path segmentation_to_open(const Path& folder, const OpenOptions& options);

}  // namespace voxwright
