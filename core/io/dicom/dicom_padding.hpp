#pragma once

#include "core/io/dicom/dicom_decoder.hpp"
#include "core/io/format.hpp"

namespace voxwright {

/// Sets the header's padding to what the frames declare, after rescaling. Where frames differ, it is the range that
/// covers them all, unless that would cover data too.
void find_padding(const std::vector<DicomFrame>& frames, DicomDecoder& decoder, Header& header);

/// Adds the field of view to the header of a scan with padding, which takes a pass over its slices.
std::unique_ptr<Reader> with_field_of_view(std::unique_ptr<Reader> scan, const Progress& progress);

}  // namespace voxwright
