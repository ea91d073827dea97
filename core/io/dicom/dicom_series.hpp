#pragma once

#include "core/io/dicom/dicom_frames.hpp"
#include "core/io/open_options.hpp"
#include "core/warning.hpp"

namespace voxwright {

struct DicomSeries {
    /// One frame for each slice, in order.
    std::vector<DicomFrame> frames;
    Grid grid;
    Warnings warnings;
    /// The position of each slice, if the frames specify it.
    std::vector<Vector3> positions;
    Choices choices;
};

/// Selects one stack of parallel slices from `frames`, which must not be empty, and sorts it by position.
DicomSeries assemble_series(const std::vector<DicomFrame>& frames, const OpenOptions& options);

}  // namespace voxwright
