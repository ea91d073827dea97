#pragma once

#include "core/compute/slabs.hpp"

namespace voxwright {

/// The `named` segments without the background, and then the other labels up to 255 that occur.
std::vector<LabelName> segments_in(const Slabs& labels, std::vector<LabelName> named);

}  // namespace voxwright
