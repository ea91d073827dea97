#include "classify/training/preferences.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"

namespace voxwright {

namespace {

constexpr float preference_of_position = 0.8F;
constexpr double least_lead_of_texture = 0.25;

using ByLabel = std::array<double, 256>;

/// For each class against the others, the Kolmogorov-Smirnov statistic of one feature: from 0 if no threshold tells
/// them apart, to 1 if one does so without fault.
ByLabel separations(const Samples& samples, std::size_t feature, std::span<const std::uint8_t> classes) {
    std::vector<std::pair<float, std::uint8_t>> sorted;
    ByLabel totals{};
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (std::isnan(samples.of(i)[feature])) continue;
        sorted.emplace_back(samples.of(i)[feature], samples.labels[i]);
        ++totals[samples.labels[i]];
    }
    std::ranges::sort(sorted);
    ByLabel below{};
    ByLabel best{};
    for (std::size_t count = 1; count < sorted.size(); ++count) {
        ++below[sorted[count - 1].second];
        if (sorted[count].first == sorted[count - 1].first) continue;
        for (const std::uint8_t label : classes) {
            const double own = below[label] / std::max(totals[label], 1.0);
            const double others = (static_cast<double>(count) - below[label]) /
                                  std::max(static_cast<double>(sorted.size()) - totals[label], 1.0);
            best[label] = std::max(best[label], std::abs(own - others));
        }
    }
    return best;
}

bool needs_texture(const Samples& samples) {
    const std::vector<std::uint8_t> classes = samples.classes();
    std::vector<ByLabel> found(FeatureSet::first_of_position);
    for_each_in_parallel(
        std::ssize(found), [&](std::int64_t i) { found[i] = separations(samples, i, classes); }, 8);
    return std::ranges::any_of(classes, [&](std::uint8_t label) {
        const auto best_of = [&](std::span<const ByLabel> some) {
            return std::ranges::max(some, {}, [&](const ByLabel& own) { return own[label]; })[label];
        };
        return best_of(std::span(found).subspan(FeatureSet::first_of_texture)) >
               best_of(std::span(found).first(FeatureSet::first_of_texture)) + least_lead_of_texture;
    });
}

}  // namespace

std::vector<float> feature_preferences(const FeatureSet& features, const Samples& samples) {
    std::vector<float> preferences(features.count(), 1);
    const auto position = preferences.begin() + FeatureSet::first_of_position;
    std::fill(position, preferences.begin() + features.own_count(), preference_of_position);
    if (!needs_texture(samples)) std::fill(preferences.begin() + FeatureSet::first_of_texture, position, 0);
    return preferences;
}

}  // namespace voxwright
