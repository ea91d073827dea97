#pragma once

#include <vector>

#include "core/io/dicom/dicom_frame_group.hpp"

namespace voxwright {

/// Whether some positions have several frames, and half or more have just one.
bool has_sparse_repeats(const FrameGroup& group);

/// The volumes of such a group, each in the order of its slices. Frames that only repeat a part of one volume are left
/// out. It is empty if nothing tells which frames belong together.
std::vector<FrameGroup> volumes_among_repeats(const FrameGroup& group);

}  // namespace voxwright
