#pragma once

#include "core/io/dicom/dicom_series.hpp"

namespace voxwright {

/// Parts the frames of `series`, which are one stack, into channels and time points. It keeps the chosen volume, with
/// one frame for each slice in order, and records the choices and their warnings.
void choose_dicom_volume(DicomSeries& series, const OpenOptions& options);

}  // namespace voxwright
