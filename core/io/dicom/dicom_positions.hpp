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

/// The stretch that some slices cover along their normal.
struct SliceSpan {
    double low = 0;
    double high = 0;
    double step = 0;

    SliceSpan(double lowest, double highest, std::size_t count);

    /// Whether it overlaps a span that begins lower by no more than a few slices, which are a small part of both.
    [[nodiscard]] bool follows(const SliceSpan& lower) const;
};

/// Whether each span goes on where the last ends. Two may overlap a little, if each reaches beyond the other.
bool lie_end_to_end(std::vector<SliceSpan> spans);

/// The positions of a volume's slices, which must be sorted, without the jitter and rounding that would pass for tilt
/// or for uneven steps.
std::vector<Vector3> regular_positions(const std::vector<DicomFrame>& slices);

}  // namespace voxwright
