#pragma once

#include <vector>

#include "core/io/dicom/dicom_attributes.hpp"
#include "core/io/dicom/dicom_frames.hpp"

namespace voxwright {

/// Whether the image holds the slices of a whole volume, as the tiles of a square.
bool is_siemens_mosaic(const DicomAttributes& attributes);

/// One frame for each slice. If the file does not tell them, it is the whole image with an `obstacle`.
std::vector<DicomFrame> tiles_of_mosaic(const DicomAttributes& attributes, DicomFrame whole);

}  // namespace voxwright
