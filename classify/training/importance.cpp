#include "classify/training/importance.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace voxwright {

namespace {

std::string title_within_volume(const FeatureSet& features, int feature) {
    if (feature == 0) return "Value";
    if (feature >= FeatureSet::first_of_position)
        return feature < FeatureSet::first_of_position + 3 ? "Position" : "Distance from strokes";
    if (feature >= FeatureSet::first_of_texture) return "Texture";
    if (feature >= FeatureSet::first_of_differences) return "Local contrast";
    constexpr std::array<const char*, FeatureSet::per_scale> kinds{
        "Smoothed value", "Gradient", "Gradient", "Gradient", "Gradient magnitude",
        "Laplacian",      "Hessian",  "Hessian",  "Hessian"};
    const auto [scale, kind] = std::div(feature - 1, FeatureSet::per_scale);
    return fmt::format("{}, {:.2g}{}", kinds.at(kind), features.scales.at(scale),
                       features.physical ? " mm" : " voxels");
}

std::string title_of(const FeatureSet& features, int feature) {
    const auto [volume, own] = features.place_of(feature);
    return (volume > 0 ? features.further.at(volume - 1).name + ": " : "") + title_within_volume(features, own);
}

void add_gains(const Tree& tree, const Samples& samples, std::vector<double>& gains) {
    const std::size_t splits = tree.splits.size();
    std::vector<double> counts(splits + tree.leaves.size());
    std::vector<double> sums(counts.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const std::size_t leaf = tree.leaf_for(samples.of(i));
        ++counts[splits + leaf];
        sums[splits + leaf] += tree.leaves[leaf];
    }
    const auto squares = [&](std::size_t node) {
        return counts[node] > 0 ? sums[node] * sums[node] / counts[node] : 0;
    };
    for (std::size_t node = splits; node-- > 0;) {
        counts[node] = counts[2 * node + 1] + counts[2 * node + 2];
        sums[node] = sums[2 * node + 1] + sums[2 * node + 2];
        gains.at(tree.splits[node].feature) += squares(2 * node + 1) + squares(2 * node + 2) - squares(node);
    }
}

}  // namespace

std::vector<Importance> importances(const TreeModel& model, const Samples& samples) {
    if (samples.features != static_cast<std::size_t>(model.features.count())) return {};
    std::vector<double> gains(model.features.count());
    for (const std::vector<TreeEnsemble>* classes : {&model.classes, &model.fallback}) {
        Samples decided;
        for (std::size_t i = 0; i < samples.size(); ++i) {
            if (&model.classes_for(samples.of(i)) == classes) decided.add(samples.of(i), samples.labels[i]);
        }
        for (const TreeEnsemble& ensemble : *classes) {
            for (const Tree& tree : ensemble.trees) add_gains(tree, decided, gains);
        }
    }
    std::map<std::string, double> by_title;
    double total = 0;
    for (int feature = 0; feature < model.features.count(); ++feature) {
        if (gains[feature] <= 0) continue;
        by_title[title_of(model.features, feature)] += gains[feature];
        total += gains[feature];
    }
    std::vector<Importance> ranked;
    ranked.reserve(by_title.size());
    for (const auto& [title, gain] : by_title) ranked.push_back({title, gain / total});
    std::ranges::stable_sort(ranked, std::greater(), &Importance::share);
    return ranked;
}

}  // namespace voxwright
