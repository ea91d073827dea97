#pragma once

#include <vector>

#include "core/io/dicom/dicom_stacks.hpp"

namespace voxwright {

/// Parts stacks that lie side by side at the same heights, such as those of the left and the right knee.
std::vector<FrameStack> separate_sides(FrameStack stack);

}  // namespace voxwright
