#pragma once

#include "core/io/dicom/dicom_decoder.hpp"
#include "core/progress.hpp"
#include "core/volume.hpp"

namespace voxwright {

/// Sets the header's padding and field of view from what the frames declare, after rescaling. Where frames differ, the
/// padding is the range that covers them all, unless that would cover data too.
void find_padding(const std::vector<DicomFrame>& frames, DicomDecoder& decoder, Header& header,
                  const Progress& progress);

}  // namespace voxwright
