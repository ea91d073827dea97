#pragma once

#include "filters/editing/selection.hpp"

namespace voxwright {

/// If the edit finds nothing to act on, it returns a clause that tells why.
std::string apply_edit(SegmentLayers& segments, const EditGround& ground, const Edit& edit);

}  // namespace voxwright
