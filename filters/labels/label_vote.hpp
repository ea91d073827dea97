#pragma once

#include "core/compute/separable.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// Weighted majority filter: each voxel takes the label, or the background, with the highest total weight in its
/// neighbourhood. In a tie it keeps its own label if possible, and otherwise takes the lowest.
Plan plan_label_vote(const Header& input, const SeparableFilter& weights);
/// Mode filter: the same with equal weights in a box.
Plan plan_label_vote(const Header& input, const Index3& radius);

}  // namespace voxwright
