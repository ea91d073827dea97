#include "classify/training/adaboost.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "classify/features/paper_features.hpp"

namespace voxwright {

namespace {

/// The samples sorted by one feature. They are sorted once for all rounds and classes.
struct Ranking {
    struct Entry {
        float value;
        std::uint32_t sample;
    };
    std::vector<Entry> entries;

    Ranking(const Samples& samples, std::size_t feature) {
        // Thresholds must be finite to be stored. NaN exceeds no threshold, so it is treated as the lowest value.
        constexpr float largest = std::numeric_limits<float>::max();
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const float value = samples.of(i)[feature];
            entries.push_back({std::isnan(value) ? -largest : std::clamp(value, -largest, largest),
                               static_cast<std::uint32_t>(entries.size())});
        }
        std::ranges::stable_sort(entries, {}, &Entry::value);
    }
};

float between(float below, float above) {
    const float middle = std::midpoint(below, above);
    return middle < above ? middle : below;
}

/// Finds the stump with the lowest Gini impurity. `pulls` holds each sample's weight, negated for samples of other
/// classes. The returned weight is the stump's edge: the weight that it classifies correctly minus the weight that it
/// misclassifies. A negative edge means that the stump should be inverted.
Stump best_stump(const std::vector<Ranking>& rankings, const std::vector<double>& pulls) {
    const double total = std::accumulate(pulls.begin(), pulls.end(), 0.0);
    // Every x is above -1, so this stump is a constant bias. Without it, stumps could not enclose a range of values.
    const Stump constant{.feature = 0, .threshold = -1, .weight = total};
    Stump best = constant;
    double best_purity = total * total;
    double best_clearance = 0;
    for (std::size_t feature = 0; feature < rankings.size(); ++feature) {
        const auto& entries = rankings[feature].entries;
        const double extent = double{entries.back().value} - entries.front().value;
        double pull = 0;
        double weight = 0;
        for (std::size_t i = 0; i + 1 < entries.size(); ++i) {
            pull += pulls[entries[i].sample];
            weight += std::abs(pulls[entries[i].sample]);
            constexpr double rounding = 1e-9;
            const double above = total - pull;
            const double purity =
                pull * pull / std::max(weight, rounding) + above * above / std::max(1 - weight, rounding);
            if (purity < best_purity - rounding || entries[i].value == entries[i + 1].value) continue;
            // Several splits often separate a few strokes perfectly. The widest margin is the safest, but strokes are
            // far apart by chance, so a margin in position gets little weight.
            const double trust = feature < position_features ? 0.01 : 1;
            const double clearance = trust * (double{entries[i + 1].value} - entries[i].value) / extent;
            if (purity <= best_purity + rounding && clearance <= best_clearance) continue;
            best = pull * above > 0 ? constant
                                    : Stump{static_cast<int>(feature), between(entries[i].value, entries[i + 1].value),
                                            above - pull};
            best_purity = purity;
            best_clearance = clearance;
        }
    }
    return best;
}

Ensemble boost(const Samples& samples, const std::vector<Ranking>& rankings, std::uint8_t label, int rounds,
               const Progress& progress) {
    std::vector<double> pulls(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        pulls[i] = (samples.labels[i] == label ? 1 : -1) / static_cast<double>(samples.size());
    }

    Ensemble ensemble{.label = label};
    for (int round = 0; round < rounds; ++round) {
        progress.advance(static_cast<double>(round) / rounds);
        Stump stump = best_stump(rankings, pulls);
        constexpr double negligible = 1e-9;
        const double edge = std::clamp(stump.weight, negligible - 1, 1 - negligible);
        if (std::abs(edge) < negligible) break;
        stump.weight = std::atanh(edge);
        ensemble.stumps.push_back(stump);
        if (std::abs(edge) >= 1 - negligible) break;

        // After this update the weights sum to one again, and the misclassified samples hold half of that.
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const bool above = samples.of(i)[stump.feature] > stump.threshold;
            pulls[i] /= above == (pulls[i] > 0) ? 1 + edge : 1 - edge;
        }
    }
    return ensemble;
}

}  // namespace

StumpModel boost_stumps(const Samples& samples, int rounds, const Progress& progress) {
    const std::vector<std::uint8_t> classes = samples.classes();
    std::vector<Ranking> rankings;
    for (std::size_t feature = 0; feature < feature_names.size(); ++feature) {
        progress.check();
        rankings.emplace_back(samples, feature);
    }
    StumpModel model;
    for (const std::uint8_t label : classes) {
        model.classes.push_back(
            boost(samples, rankings, label, rounds, progress.share(model.classes.size(), classes.size())));
    }
    return model;
}

}  // namespace voxwright
