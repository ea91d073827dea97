#pragma once

#include "core/io/dicom_frames.hpp"

namespace voxwright {

struct DicomSeries {
    /// One frame for each slice, in order.
    std::vector<DicomFrame> frames;
    Grid grid;
    std::vector<std::string> warnings;
};

/// Takes the largest stack of parallel slices among `frames`, which must not be empty, and orders it by position.
DicomSeries assemble_series(const std::vector<DicomFrame>& frames);

}  // namespace voxwright
