#pragma once

#include "classify/features/samples.hpp"
#include "classify/model/stumps.hpp"
#include "core/progress.hpp"

namespace voxwright {

/// Discrete AdaBoost on the paper's features, one-vs-rest, with up to `rounds` stumps for each class. It stops early if
/// one stump separates the class, or if no stump helps.
StumpModel boost_stumps(const Samples& samples, int rounds, const Progress& progress = {});

}  // namespace voxwright
