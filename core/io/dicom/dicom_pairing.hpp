#pragma once

#include <vector>

#include "core/io/dicom/dicom_frames.hpp"

namespace voxwright {

/// For each of `others`, the one of `frames` that belongs to the same time point, or null. Each list has the frames of
/// one position. The result is empty if neither times nor numbers pair them clearly.
std::vector<const DicomFrame*> pair_frames(const std::vector<const DicomFrame*>& frames,
                                           const std::vector<const DicomFrame*>& others);

}  // namespace voxwright
