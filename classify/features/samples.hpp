#pragma once

#include <span>
#include <vector>

#include "filters/painting/painted.hpp"

namespace voxwright {

/// The features of painted voxels.
struct Samples {
    std::size_t features = 0;
    /// One sample after another.
    std::vector<float> values;
    std::vector<std::uint8_t> labels;

    [[nodiscard]] std::size_t size() const { return labels.size(); }
    [[nodiscard]] std::span<const float> of(std::size_t sample) const {
        return std::span(values).subspan(sample * features, features);
    }
    void add(std::span<const float> own, std::uint8_t label);
    /// Rising. Throws unless there are two or more.
    [[nodiscard]] std::vector<std::uint8_t> classes() const;
};

inline constexpr std::int64_t most_samples_for_stumps = 20000;
inline constexpr std::int64_t most_samples_for_trees = 2000;

/// Thins each class evenly to at most so many voxels, which keeps training quick.
Painted thinned(const Painted& painted, std::int64_t most_per_class);

}  // namespace voxwright
