#pragma once

#include "core/io/dicom/dicom_stacks.hpp"

namespace voxwright {

/// Parts acquisitions that cover the same stretch at different positions. Those that repeat the same positions stay
/// together as time points, and so do those that continue or complete each other, as in a sequential CT.
std::vector<FrameStack> separate_acquisitions(FrameStack stack);

/// Makes one stack of parallel ones of a series that lie end to end, as the stations of a whole-body scan do.
std::vector<FrameStack> join_adjoining_stacks(std::vector<FrameStack> stacks);

}  // namespace voxwright
