#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "core/io/dicom/dicom_frames.hpp"

namespace voxwright {

struct LevelledFrame {
    const DicomFrame* frame = nullptr;
    /// The index of its position along the normal, and that position. Without positions, both count the slices.
    std::size_t level = 0;
    double height = 0;
};

/// Frames of one stack that belong together, such as those of a channel or a time point.
struct FrameGroup {
    std::vector<LevelledFrame> members;
    /// For a channel, what sets it apart from the others.
    std::string name;
};

inline std::tuple<int, int> number_of_frame(const DicomFrame& frame) {
    return {frame.instance_number, frame.index};
}

}  // namespace voxwright
