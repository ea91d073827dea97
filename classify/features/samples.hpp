#pragma once

#include <span>
#include <vector>

#include "filters/painting/painted.hpp"

namespace voxwright {

/// The features of painted voxels.
struct Samples {
    std::size_t features = 0;
    /// The feature vectors, stored one sample after another.
    std::vector<float> values;
    std::vector<std::uint8_t> labels;

    [[nodiscard]] std::size_t size() const { return labels.size(); }
    [[nodiscard]] std::span<const float> of(std::size_t sample) const {
        return std::span(values).subspan(sample * features, features);
    }
    void add(std::span<const float> own, std::uint8_t label);
    /// The classes in ascending order. Throws unless there are at least two.
    [[nodiscard]] std::vector<std::uint8_t> classes() const;
};

inline constexpr std::int64_t most_samples_for_stumps = 20000;
inline constexpr std::int64_t most_samples_for_trees = 2000;

/// Subsamples each class evenly to at most `most_per_class` voxels, which keeps training fast.
Painted thinned(const Painted& painted, std::int64_t most_per_class);

}  // namespace voxwright
