#pragma once

#include <cstdint>
#include <vector>

namespace voxwright {

/// Votes `weight` where the feature is above the threshold, and the opposite elsewhere. NaN is not above.
struct Stump {
    int feature = 0;
    float threshold = 0;
    double weight = 0;

    bool operator==(const Stump&) const = default;
};

/// Tells one class from the rest.
struct Ensemble {
    std::uint8_t label = 0;
    std::vector<Stump> stumps;

    bool operator==(const Ensemble&) const = default;
};

/// A voxel goes to the class whose stumps give it the most weight, and in a tie to the first.
struct StumpModel {
    std::vector<Ensemble> classes;

    bool operator==(const StumpModel&) const = default;
};

}  // namespace voxwright
