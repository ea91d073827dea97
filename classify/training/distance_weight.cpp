#include "classify/training/distance_weight.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

namespace {

// Fitted to the Dice on real scans and on generated ones; see docs/performance.md.
constexpr double weight_per_margin = 2;
constexpr double margin_without_weight = 1.15;
constexpr double tolerated_error = 0.03;
/// The distances are also trusted, up to a half, where their error is less than this share of the trees'.
constexpr double telling_ratio = 0.45;
/// Less would hardly change a label, and is not worth a pass over the scores.
constexpr double least_weight = 0.01;

/// The mean over the classes of the score that each has at its own strokes. It is 1 if every tree gets them all right.
double margin_of(const TreeModel& model, const Samples& samples) {
    std::array<double, 256> counts{};
    for (const std::uint8_t label : samples.labels) ++counts[label];
    double sum = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        for (const TreeEnsemble& ensemble : model.classes_for(samples.of(i))) {
            if (ensemble.label == samples.labels[i]) sum += ensemble.score(samples.of(i)) / counts[ensemble.label];
        }
    }
    return sum / static_cast<double>(model.classes.size());
}

}  // namespace

float distance_weight_for(const TreeModel& model, const Samples& samples, double error_of_distances,
                          const std::function<double()>& error_of_trees) {
    double trust = std::exp(-std::pow(error_of_distances / tolerated_error, 2));
    // Sparse strokes along a vessel leave wide gaps when some are left out, so that both err, but the trees far more.
    if (trust < 0.5 && error_of_distances < telling_ratio)
        trust =
            std::max(trust, 0.5 / (1 + std::pow(error_of_distances / (telling_ratio * error_of_trees() + 1e-9), 8)));
    const double weight = weight_per_margin * (margin_without_weight - margin_of(model, samples)) * trust;
    return weight < least_weight ? 0 : static_cast<float>(weight);
}

}  // namespace voxwright
