#pragma once

#include "filters/labels/voxel_loop.hpp"

namespace voxwright {

/// Shape-based interpolation of each label between the slices that hold it, into the background. With no `axis`, each
/// label is filled along the one in whose slices it is drawn, if there is such. Returns how many gaps there were.
/// `output` may be the same volume.
std::size_t fill_between_slices(const Slabs& labels, std::optional<int> axis, const Slabs& output);

}  // namespace voxwright
