#pragma once

#include "core/io/dicom/dicom_frames.hpp"
#include "core/io/open_options.hpp"

namespace voxwright {

struct DicomSeries {
    /// One frame for each slice, in order.
    std::vector<DicomFrame> frames;
    Grid grid;
    std::vector<std::string> warnings;
    /// Of each slice, if they state them.
    std::vector<Vector3> positions;
    Choices choices;
};

/// Takes one stack of parallel slices among `frames`, which must not be empty, and orders it by position.
DicomSeries assemble_series(const std::vector<DicomFrame>& frames, const OpenOptions& options);

}  // namespace voxwright
