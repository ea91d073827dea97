#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// A zip of a file or folder in any other format. It stays unpacked for as long as any of its readers, or the
/// `dicom_source` of a header, lives.
extern const Format zip_format;

}  // namespace voxwright
