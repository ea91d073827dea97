#pragma once

#include <vector>

#include "classify/features/feature_set.hpp"
#include "classify/features/samples.hpp"

namespace voxwright {

// Strokes may lie where a further volume has no data.

/// The samples with only the scan's own features.
Samples without_further(const Samples& samples, const FeatureSet& features);

/// The classes that are painted outside the data of the further volumes, and hardly or not at all within.
std::vector<std::uint8_t> uncovered_classes(const Samples& samples, const FeatureSet& features);

/// The samples at which all further volumes have data; empty if there are none. An uncovered class keeps its other
/// samples too, with the further features of other samples (hot-deck imputation). So the scan alone tells it apart.
Samples covered_samples(const Samples& samples, const FeatureSet& features);

}  // namespace voxwright
