#pragma once

#include "core/io/dicom/dicom_frames.hpp"
#include "core/io/dicom/dicom_stacks.hpp"
#include "core/io/open_options.hpp"
#include "core/warning.hpp"

namespace voxwright {

struct DicomSeries {
    /// One frame for each slice, in order.
    std::vector<DicomFrame> frames;
    /// Which sample of a colour pixel is the chosen channel.
    int sample = 0;
    Grid grid;
    Warnings warnings;
    /// The position of each slice, if the frames specify it.
    std::vector<Vector3> positions;
    Choices choices;
};

/// Selects one of `stacks`, which must not be empty. It sets only the frames, the series to
/// choose from, and their warning.
DicomSeries choose_series(const std::vector<FrameStack>& stacks, const std::string& wanted);

/// Narrows the stack to one channel and time point, sorts that by position, and gives it a grid.
void assemble_volume(DicomSeries& series, const OpenOptions& options);

}  // namespace voxwright
