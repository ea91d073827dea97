#pragma once

#include <string>

namespace voxwright {

class DicomAttributes;

/// The unit of a frame's rescaled values as users write it, such as "HU" or "Bq/ml". Empty if the file tells none.
std::string dicom_value_unit(const DicomAttributes& attributes);

}  // namespace voxwright
