#pragma once

#include <cstdint>
#include <vector>

namespace voxwright {

/// A decision stump. It votes `weight` if the feature is above the threshold, and -`weight` otherwise or for NaN.
struct Stump {
    int feature = 0;
    float threshold = 0;
    double weight = 0;

    bool operator==(const Stump&) const = default;
};

/// A one-vs-rest classifier for one class.
struct Ensemble {
    std::uint8_t label = 0;
    std::vector<Stump> stumps;

    bool operator==(const Ensemble&) const = default;
};

/// Each voxel gets the class whose stumps have the highest total vote. Ties go to the first class.
struct StumpModel {
    std::vector<Ensemble> classes;

    bool operator==(const StumpModel&) const = default;
};

}  // namespace voxwright
