#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// A zip of a file or folder in any other format. It is unpacked for as long as its reader, or the
/// `dicom_source` of its header, lives.
extern const Format zip_format;

}  // namespace voxwright
