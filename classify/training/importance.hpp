#pragma once

#include "classify/features/samples.hpp"
#include "classify/model/model.hpp"

namespace voxwright {

struct Importance {
    /// Such as "Slope, 1.5 mm", or for a further volume "pet: Slope, 1.5 mm".
    std::string feature;
    double share = 0;
};

/// Feature importance, in descending order: the share of the variance of the trees' votes on the samples that each
/// feature's splits explain. Features of the same kind and scale are combined.
std::vector<Importance> importances(const TreeModel& model, const Samples& samples);

}  // namespace voxwright
