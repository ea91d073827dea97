#pragma once

#include "classify/features/samples.hpp"
#include "classify/model/stumps.hpp"
#include "core/progress.hpp"

namespace voxwright {

/// Discrete AdaBoost on the paper's features, one class against the rest, with up to `rounds` stumps each. It ends
/// sooner if one stump is enough, or none helps.
StumpModel boost_stumps(const Samples& samples, int rounds, const Progress& progress = {});

}  // namespace voxwright
