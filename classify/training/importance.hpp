#pragma once

#include "classify/features/samples.hpp"
#include "classify/model/model.hpp"

namespace voxwright {

struct Importance {
    /// Such as "Gradient, 1.5 mm".
    std::string feature;
    double share = 0;
};

/// How much of the variance of the trees' votes on the samples each feature's splits account for, the most first.
/// Features of one kind and scale count as one.
std::vector<Importance> importances(const TreeModel& model, const Samples& samples);

}  // namespace voxwright
