#pragma once

#include <string>
#include <vector>

#include "core/io/dicom/dicom_frames.hpp"

namespace voxwright {

/// Parallel frames of one series and size, which form a volume for each of their channels and time points.
struct FrameStack {
    std::vector<DicomFrame> frames;
    /// Such as "acquisition 2", if that is what sets it apart from another stack.
    std::string part;
};

/// Groups the frames into stacks, largest first, and drops duplicates.
std::vector<FrameStack> stacks_of(const std::vector<DicomFrame>& frames);

}  // namespace voxwright
