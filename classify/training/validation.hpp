#pragma once

#include <functional>

#include "classify/features/samples.hpp"
#include "classify/model/model.hpp"

namespace voxwright {

struct ClassAccuracy {
    std::uint8_t label = 0;
    std::int64_t samples = 0;
    std::int64_t right = 0;
};

/// Learns from the samples outside one fold. Several threads call it at once.
using FoldLearner = std::function<std::variant<StumpModel, TreeModel>(const Samples& rest)>;

/// Cross-validation, without the distances and the blending of scores. A sample is judged only if the other folds hold
/// its class and another one.
std::vector<ClassAccuracy> validate(const Samples& samples, std::span<const int> fold_of, int folds,
                                    const FoldLearner& learn);

/// The mean over the classes of the share that is wrong, or 0 if there are none.
double mean_error(std::span<const ClassAccuracy> accuracies);

}  // namespace voxwright
