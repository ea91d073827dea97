#pragma once

#include "core/compute/separable.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// Smooths labels: each voxel takes the label, or the background, to which `weights` gives the most around it. In a tie
/// it keeps its own, or else takes the lowest.
Plan plan_label_vote(const Header& input, const SeparableFilter& weights);
/// The same with equal weights in a box, which is the mode filter.
Plan plan_label_vote(const Header& input, const Index3& radius);

}  // namespace voxwright
