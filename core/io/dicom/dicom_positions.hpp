#pragma once

#include <vector>

#include "core/io/dicom/dicom_frames.hpp"

namespace voxwright {

/// The distinct positions of parallel frames along their normal. Positions within a tolerance are one level.
struct SliceLevels {
    /// In ascending order.
    std::vector<double> heights;
    /// For each frame, its index in `heights`.
    std::vector<std::size_t> of_frame;

    explicit SliceLevels(const std::vector<DicomFrame>& frames);
};

/// The positions of a volume's slices, which must be sorted, without the jitter and rounding that would pass for tilt
/// or for uneven steps.
std::vector<Vector3> regular_positions(const std::vector<DicomFrame>& slices);

}  // namespace voxwright
