#pragma once

#include "classify/features/samples.hpp"
#include "classify/model/trees.hpp"
#include "core/progress.hpp"

namespace voxwright {

/// Gentle AdaBoost on binned features, one-vs-rest. Each split is the best of a random subset of the features and
/// thresholds, which reduces overfitting to a few strokes. The subsets do not depend on the samples, so a new
/// stroke changes the trees no more than it must. Each feature's gain is multiplied by its entry in `preferences`.
std::vector<TreeEnsemble> boost_trees(const Samples& samples, std::span<const float> preferences, int rounds, int depth,
                                      const Progress& progress = {});

}  // namespace voxwright
