#pragma once

#include "classify/features/feature_set.hpp"
#include "classify/features/samples.hpp"

namespace voxwright {

/// For each feature, the factor on its gain when a split is chosen. Position counts less than appearance, since it
/// always parts a few strokes but says little about the rest. Texture is costly, and so is 0 unless it tells some class
/// from the others far better than any other feature of appearance.
std::vector<float> feature_preferences(const FeatureSet& features, const Samples& samples);

}  // namespace voxwright
