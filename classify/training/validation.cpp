#include "classify/training/validation.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/parallel.hpp"

namespace voxwright {

namespace {

double score_of(const TreeEnsemble& ensemble, std::span<const float> features) {
    return ensemble.score(features);
}

double score_of(const Ensemble& ensemble, std::span<const float> features) {
    double sum = 0;
    for (const Stump& stump : ensemble.stumps)
        sum += features[stump.feature] > stump.threshold ? stump.weight : -stump.weight;
    return sum;
}

const std::vector<TreeEnsemble>& deciding_classes(const TreeModel& model, std::span<const float> features) {
    return model.classes_for(features);
}

const std::vector<Ensemble>& deciding_classes(const StumpModel& model, std::span<const float> /*features*/) {
    return model.classes;
}

}  // namespace

std::vector<ClassAccuracy> validate(const Samples& samples, std::span<const int> fold_of, int folds,
                                    const FoldLearner& learn) {
    // The class that each sample is given, or 0 if it is not judged.
    std::vector<std::uint8_t> given(samples.size());
    const auto judge = [&](std::int64_t fold) {
        Samples rest;
        for (std::size_t i = 0; i < samples.size(); ++i) {
            if (fold_of[i] != fold) rest.add(samples.of(i), samples.labels[i]);
        }
        const std::set<std::uint8_t> known(rest.labels.begin(), rest.labels.end());
        if (rest.size() == samples.size() || known.size() < 2) return;
        const auto rule = learn(rest);
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const auto best_class = [&](const auto& model) {
                return std::ranges::max_element(deciding_classes(model, samples.of(i)), {},
                                                [&](const auto& one) { return score_of(one, samples.of(i)); })
                    ->label;
            };
            if (fold_of[i] == fold && known.contains(samples.labels[i])) given[i] = std::visit(best_class, rule);
        }
    };
    for_each_in_parallel(folds, judge, 1);

    std::map<std::uint8_t, ClassAccuracy> by_class;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (given[i] == 0) continue;
        ClassAccuracy& own = by_class.try_emplace(samples.labels[i], ClassAccuracy{samples.labels[i]}).first->second;
        ++own.samples;
        if (given[i] == own.label) ++own.right;
    }
    std::vector<ClassAccuracy> accuracies;
    accuracies.reserve(by_class.size());
    for (const auto& [label, accuracy] : by_class) accuracies.push_back(accuracy);
    return accuracies;
}

double mean_error(std::span<const ClassAccuracy> accuracies) {
    double error = 0;
    for (const ClassAccuracy& own : accuracies)
        error +=
            static_cast<double>(own.samples - own.right) / static_cast<double>(own.samples * std::ssize(accuracies));
    return error;
}

}  // namespace voxwright
