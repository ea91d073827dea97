#include "classify/training/training.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "classify/features/paper_features.hpp"
#include "classify/prediction/prediction.hpp"
#include "classify/training/adaboost.hpp"
#include "classify/training/boosting.hpp"
#include "core/compute/reduce.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "filters/painting/painted_voxels.hpp"

namespace voxwright {

namespace {

/// A fraction of the median, over the classes, of the standard deviation of the finest smoothed value.
float edge_contrast_of(const Samples& samples) {
    std::map<std::uint8_t, std::vector<double>> by_class;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (std::isfinite(samples.of(i)[1])) by_class[samples.labels[i]].push_back(samples.of(i)[1]);
    }
    std::vector<double> spreads;
    for (const auto& [label, values] : by_class) {
        const auto count = static_cast<double>(values.size());
        double mean = 0;
        double variance = 0;
        for (const double value : values) mean += value / count;
        for (const double value : values) variance += (value - mean) * (value - mean) / count;
        spreads.push_back(std::sqrt(variance));
    }
    return spreads.empty() ? 1 : static_cast<float>(std::clamp(0.3 * median(spreads), 1e-20, 1e30));
}

double score_of(const TreeEnsemble& ensemble, std::span<const float> features) {
    return ensemble.score(features);
}

double score_of(const Ensemble& ensemble, std::span<const float> features) {
    double sum = 0;
    for (const Stump& stump : ensemble.stumps)
        sum += features[stump.feature] > stump.threshold ? stump.weight : -stump.weight;
    return sum;
}

}  // namespace

void Trainer::add_scan(const Slabs& volume, const NamedStrokes& strokes) {
    Device& device = volume.device();
    const Slabs scan = volume.fitted(12, 0);
    Painted painted = carried_over(strokes.painted, scan.header);
    // Strokes that were cropped away may fall in the filled corners of a resliced grid, where no flag is set.
    if (const std::optional<Slabs> flags = scan.sample(); flags && scan.header.resliced_from)
        painted = painted_within(*flags, painted);
    for (const Painted::Run& run : painted.runs()) lowest_label_ = std::min(lowest_label_, run.label);
    for (const LabelName& name : strokes.names) {
        if (std::ranges::count(names_, name.label, &LabelName::label) == 0) names_.push_back(name);
    }

    const Painted chosen = thinned(painted, training_.follows_paper ? most_samples_for_stumps : most_samples_for_trees);
    sampled_ = chosen;
    if (!training_.is_transferable) {
        const std::uint32_t checksum = checksum_at(scan, painted);
        strokes_ = {scan.size(), std::move(painted), checksum};
    }
    const Grid& grid = scan.header.grid;
    if (!features_) {
        features_ = FeatureSet::for_grid(grid);
        if (training_.is_transferable && !training_.follows_paper && !is_ct(scan))
            features_->normalisation = FeatureSet::Normalisation::levels;
        if (!training_.is_transferable) features_->add_places(grid, chosen, background());
    }
    const FeatureMaker maker(*features_, grid);
    const float gain = training_.follows_paper ? 1 : gain_for(scan, *features_);
    const std::int64_t overlap = training_.follows_paper ? 1 : maker.halo()[2];
    // Two slabs of the scan, and one of float for each scale and to work in.
    const std::vector<float> values =
        gather_at(scan.fitted(32, overlap), chosen, overlap, [&](const Block& block, const Painted& own) {
            return (training_.follows_paper ? gather_paper_features(device, block, own)
                                            : maker.gather(device, block, gain, own))
                .values;
        });
    for (std::size_t i = 0; const PaintedVoxel voxel : chosen) {
        const std::size_t each = values.size() / chosen.size();
        samples_.add(std::span(values).subspan(i++ * each, each), voxel.label);
    }
    if (features_->normalises() && features_->levels.empty())
        features_->levels = grey_levels_of(fine_histogram(scan), samples_);
}

std::uint32_t Trainer::background() const {
    return training_.background.value_or(names_.empty() ? lowest_label_ : background_among(names_));
}

std::optional<std::string> Trainer::background_warning() const {
    if (training_.background || !names_.empty()) return std::nullopt;
    return fmt::format(
        "the classes have no names, so the lowest, {}, is the background and yields 0; --background chooses another, "
        "or none",
        lowest_label_);
}

std::variant<StumpModel, TreeModel> Trainer::learn(const Samples& samples, const Progress& progress) const {
    if (training_.follows_paper) return boost_stumps(samples, training_.rounds.value_or(30), progress);
    return TreeModel{features_.value_or(FeatureSet{}),
                     boost_trees(samples, training_.rounds.value_or(60), training_.depth, progress),
                     edge_contrast_of(samples)};
}

Model Trainer::train(const Progress& progress) const {
    Model model{.rule = learn(samples_, progress), .background = background(), .strokes = strokes_};
    model.names = names_of(model);
    return model;
}

std::vector<LabelName> Trainer::names_of(const Model& model) const {
    std::vector<LabelName> names;
    for (const std::uint8_t label : model.labels()) {
        const auto named = std::ranges::find(names_, label, &LabelName::label);
        if (named != names_.end()) names.emplace_back(*named).is_background = label == model.background;
    }
    return names;
}

std::vector<ClassAccuracy> Trainer::cross_validate(int folds, const Progress& progress) const {
    std::map<std::uint8_t, int> counts;
    std::vector<int> fold_of;
    fold_of.reserve(samples_.size());
    for (const std::uint8_t label : samples_.labels) fold_of.push_back(counts[label]++ % folds);
    for (const auto& [label, count] : counts) {
        if (count < 2) throw Error("Class {} has only one painted voxel, which is too few to cross-validate.", label);
    }
    return validate(samples_, fold_of, folds, progress);
}

std::vector<ClassAccuracy> Trainer::leave_strokes_out(const Progress& progress) const {
    constexpr int folds = 5;
    const std::vector<PaintedVoxel> painted = strokes_.painted.voxels();
    const std::vector<std::size_t> pieces = pieces_of(painted, strokes_.size);
    std::map<std::uint8_t, std::map<std::size_t, int>> folds_of_pieces;
    std::vector<int> fold_of;
    for (const auto [offset, label] : sampled_) {
        const std::size_t piece =
            pieces.at(std::ranges::lower_bound(painted, offset, {}, &PaintedVoxel::offset) - painted.begin());
        auto& own = folds_of_pieces[label];
        fold_of.push_back(own.try_emplace(piece, own.size() % folds).first->second);
    }
    Samples blind = samples_;
    for (std::size_t i = 0; i < blind.size(); ++i) {
        if (folds_of_pieces[blind.labels[i]].size() < 2) fold_of[i] = -1;
        for (std::size_t feature = FeatureSet::first_of_position + 3; feature < blind.features; ++feature)
            blind.values[i * blind.features + feature] = 0;
    }
    return validate(blind, fold_of, folds, progress);
}

std::vector<ClassAccuracy> Trainer::validate(const Samples& samples, const std::vector<int>& fold_of, int folds,
                                             const Progress& progress) const {
    std::map<std::uint8_t, ClassAccuracy> by_class;
    for (int fold = 0; fold < folds; ++fold) {
        Samples rest;
        for (std::size_t i = 0; i < samples.size(); ++i) {
            if (fold_of[i] != fold) rest.add(samples.of(i), samples.labels[i]);
        }
        if (rest.size() == samples.size()) continue;
        const auto rule = learn(rest, progress.share(fold, folds));
        for (std::size_t i = 0; i < samples.size(); ++i) {
            if (fold_of[i] != fold) continue;
            const auto best_class = [&](const auto& model) {
                return std::ranges::max_element(model.classes, {},
                                                [&](const auto& one) { return score_of(one, samples.of(i)); })
                    ->label;
            };
            ClassAccuracy& own =
                by_class.try_emplace(samples.labels[i], ClassAccuracy{samples.labels[i]}).first->second;
            ++own.samples;
            if (std::visit(best_class, rule) == own.label) ++own.right;
        }
    }
    std::vector<ClassAccuracy> accuracies;
    accuracies.reserve(by_class.size());
    for (const auto& [label, accuracy] : by_class) accuracies.push_back(accuracy);
    return accuracies;
}

}  // namespace voxwright
