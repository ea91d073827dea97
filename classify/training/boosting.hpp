#pragma once

#include "classify/features/samples.hpp"
#include "classify/model/trees.hpp"
#include "core/progress.hpp"

namespace voxwright {

/// Gentle AdaBoost on binned features, one-vs-rest. Each split is the best of a random subset of the features and
/// thresholds, which reduces overfitting to a few strokes. The random numbers have a fixed seed.
std::vector<TreeEnsemble> boost_trees(const Samples& samples, int rounds, int depth, const Progress& progress = {});

}  // namespace voxwright
