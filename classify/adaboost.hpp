#pragma once

#include "classify/features.hpp"
#include "classify/model.hpp"

namespace voxwright {

struct Training {
    static constexpr int most_rounds = 1000;

    /// Stumps per class. Boosting ends sooner if one stump is enough, or none helps.
    int rounds = 30;
};

/// Discrete AdaBoost, one class against the rest. Throws unless the samples hold two classes or more.
Model train_model(const std::vector<Sample>& samples, const Training& training, const Progress& progress = {});

}  // namespace voxwright
