#include "classify/training/partial_coverage.hpp"

#include <algorithm>
#include <map>

namespace voxwright {

Samples without_further(const Samples& samples, const FeatureSet& features) {
    Samples own;
    for (std::size_t i = 0; i < samples.size(); ++i)
        own.add(samples.of(i).first(features.own_count()), samples.labels[i]);
    return own;
}

std::vector<std::uint8_t> uncovered_classes(const Samples& samples, const FeatureSet& features) {
    constexpr int enough = 20;
    // Of the samples outside and within.
    std::map<std::uint8_t, std::array<int, 2>> counts;
    for (std::size_t i = 0; i < samples.size(); ++i)
        ++counts[samples.labels[i]].at(features.is_covered(samples.of(i)) ? 1 : 0);
    std::vector<std::uint8_t> classes;
    for (const auto& [label, count] : counts) {
        if (count[1] < std::min(count[0], enough)) classes.push_back(label);
    }
    return classes;
}

Samples covered_samples(const Samples& samples, const FeatureSet& features) {
    Samples covered;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (features.is_covered(samples.of(i))) covered.add(samples.of(i), samples.labels[i]);
    }
    const std::size_t donors = covered.size();
    const std::vector<std::uint8_t> uncovered = uncovered_classes(samples, features);
    for (std::size_t i = 0; i < samples.size() && donors > 0; ++i) {
        if (features.is_covered(samples.of(i)) || std::ranges::count(uncovered, samples.labels[i]) == 0) continue;
        // A prime stride spreads neighbours over all donors.
        constexpr std::size_t stride = 1000003;
        const std::span<const float> donor = covered.of(i * stride % donors);
        std::vector<float> own(donor.begin(), donor.end());
        std::ranges::copy(samples.of(i).first(features.own_count()), own.begin());
        covered.add(own, samples.labels[i]);
    }
    return covered;
}

}  // namespace voxwright
