#pragma once

#include <optional>
#include <vector>

#include "core/io/dicom/dicom_frame_group.hpp"

namespace voxwright {

/// The seconds from each time point to the next, if the frames at one position state times that are evenly spaced.
std::optional<double> seconds_between(const std::vector<FrameGroup>& times);

}  // namespace voxwright
