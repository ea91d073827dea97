#pragma once

#include "core/compute/slabs.hpp"

namespace voxwright {

/// Labels the watershed basins of a relief, as `find_basins` takes it, and merges each whose peak rises less than
/// `depth` above a saddle. The labels are numbered in the order of their first voxels. Returns how many there are.
std::int64_t label_merged_basins(const Slabs& relief, float depth, float rim, const Slabs& labels);

}  // namespace voxwright
