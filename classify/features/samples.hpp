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

/// At most `most_per_class` voxels of each class, with about as many from each small cube of the volume that has any.
/// So a short stroke is not lost beside large ones, and a new stroke leaves most of the choice as it was.
Painted spread_out(const Painted& painted, const Index3& size, std::int64_t most_per_class);

/// A hash of 32 bits that serves as a random number, which is the same whatever else was drawn before.
constexpr std::uint32_t scrambled(std::uint64_t key) {
    for (const std::uint64_t factor : {0x9e3779b97f4a7c15U, 0xd6e8feb86659fd93U}) {
        key = (key + 1) * factor;
        key ^= key >> 32;
    }
    return static_cast<std::uint32_t>(key);
}

/// Subsamples each class evenly to at most `most_per_class` voxels, which keeps training fast.
Painted thinned(const Painted& painted, std::int64_t most_per_class);

}  // namespace voxwright
