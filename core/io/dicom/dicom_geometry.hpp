#pragma once

#include "core/io/dicom/dicom_attributes.hpp"
#include "core/io/dicom/dicom_frames.hpp"

namespace voxwright {

/// Sets the position, orientation, spacing and thickness of one of a file's `count` frames. `detector` holds the
/// attributes of the first detector, which is where nuclear medicine keeps its geometry.
void read_frame_geometry(const DicomAttributes& attributes, const DicomAttributes& detector, int count,
                         DicomFrame& frame);

}  // namespace voxwright
