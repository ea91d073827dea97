#pragma once

#include "core/compute/block.hpp"

namespace voxwright {

/// Copies `input`, with `fill` in the voxels whose centres lie outside the header's region. It may be `output`.
void fill_outside_region(Device& device, const Header& header, const Block& input, const Block& output, double fill);

}  // namespace voxwright
