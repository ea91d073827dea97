#pragma once

#include "classify/features/samples.hpp"
#include "classify/model/trees.hpp"
#include "core/progress.hpp"

namespace voxwright {

/// Gentle AdaBoost on binned features, one class against the rest. Each split is the best of a random part of the
/// features and thresholds, which keeps trees from leaning on what a few strokes happen to show. The draws are seeded.
std::vector<TreeEnsemble> boost_trees(const Samples& samples, int rounds, int depth, const Progress& progress = {});

}  // namespace voxwright
