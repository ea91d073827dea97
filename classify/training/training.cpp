#include "classify/training/training.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "classify/features/paper_features.hpp"
#include "classify/prediction/prediction.hpp"
#include "classify/training/adaboost.hpp"
#include "classify/training/boosting.hpp"
#include "classify/training/partial_coverage.hpp"
#include "core/compute/reduce.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "filters/painting/painted_voxels.hpp"

namespace voxwright {

namespace {

/// A fraction of the median, over the classes, of the standard deviation of the finest smoothed value. `first` is the
/// first feature of its volume.
float edge_contrast_of(const Samples& samples, std::size_t first = 0) {
    std::map<std::uint8_t, std::vector<double>> by_class;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const std::span<const float> own = samples.of(i).subspan(first);
        if (!std::isnan(own[0]) && std::isfinite(own[1])) by_class[samples.labels[i]].push_back(own[1]);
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

const std::vector<TreeEnsemble>& deciding_classes(const TreeModel& model, std::span<const float> features) {
    return model.classes_for(features);
}

const std::vector<Ensemble>& deciding_classes(const StumpModel& model, std::span<const float> /*features*/) {
    return model.classes;
}

/// FNV-1a over the features of the volume that begins at `first`.
std::uint32_t checksum_of_features(const Samples& samples, std::size_t first) {
    std::uint32_t checksum = 2166136261;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        for (const float value : samples.of(i).subspan(first, FeatureSet::per_volume))
            checksum =
                std::rotl(checksum ^ (std::isnan(value) ? 1 : std::bit_cast<std::uint32_t>(value)), 5) * 16777619;
    }
    return checksum;
}

}  // namespace

FeatureSet Trainer::features_for(const Slabs& scan, const Painted& chosen) const {
    FeatureSet features = FeatureSet::for_grid(scan.header.grid);
    if (training_.is_transferable && !training_.follows_paper && !is_ct(scan))
        features.normalisation = FeatureSet::Normalisation::levels;
    if (!training_.is_transferable) features.add_places(scan.header.grid, chosen, background());
    for (const std::string& name : names_to_record(training_.also)) features.further.push_back({name});
    return features;
}

void Trainer::add_scan(const Slabs& volume, const NamedStrokes& strokes, std::span<const Slabs> further) {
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
    const bool is_first = !features_;
    if (!features_) features_ = features_for(scan, chosen);
    FeatureSet& features = *features_;
    const FeatureMaker maker(features, scan.header.grid);
    const FurtherSlabs others(further, features);
    const float gain = training_.follows_paper ? 1 : gain_for(scan, features);
    const std::int64_t overlap = training_.follows_paper ? 1 : maker.halo()[2];
    // Two slabs of the scan, and one of float for each scale and to work in.
    const Slabs cut = scan.fitted(32 + others.bytes_per_voxel(), overlap);
    const auto gather = [&](const Block& block, std::span<const Block> parts, const Painted& own) {
        if (training_.follows_paper) return gather_paper_features(device, block, own).values;
        return maker.gather(device, block, gain, own, others.blocks_of(parts)).values;
    };
    const std::vector<float> values = gather_at(cut, others.parts(), chosen, overlap, gather);
    for (std::size_t i = 0; const PaintedVoxel voxel : chosen) {
        const std::size_t each = values.size() / chosen.size();
        samples_.add(std::span(values).subspan(i++ * each, each), voxel.label);
    }
    if (features.normalises() && features.levels.empty())
        features.levels = grey_levels_of(fine_histogram(scan), samples_);
    for (std::size_t i = 0; i < further.size(); ++i) {
        features.further[i].checksum = checksum_of_features(samples_, features.first_of_further(i));
        const Slabs own = further[i].fitted(12, 0);
        if (is_first && training_.is_transferable && own.header.kind == Kind::intensity && !is_ct(own))
            features.further[i].levels = grey_levels_of(fine_histogram(own), samples_, features.first_of_further(i));
    }
}

std::optional<std::string> Trainer::coverage_warning() const {
    if (!features_) return std::nullopt;
    const std::vector<std::uint8_t> classes = uncovered_classes(samples_, *features_);
    if (classes.empty()) return std::nullopt;
    return fmt::format(
        "too few strokes of class {} lie where all further volumes have data, so only the scan's own values tell {} "
        "apart",
        fmt::join(classes, ", "), classes.size() > 1 ? "them" : "it");
}

bool Trainer::has_further_volumes_of(const Model& model) const {
    const auto is_same = [](const FurtherVolume& a, const FurtherVolume& b) {
        return a.name == b.name && a.checksum == b.checksum;
    };
    return features_ && std::ranges::equal(features_->further, model.further(), is_same);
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
    const auto boost = [&](const Samples& own) {
        return boost_trees(own, training_.rounds.value_or(60), training_.depth, progress);
    };
    TreeModel model{.features = features_.value_or(FeatureSet{}), .edge_contrast = edge_contrast_of(samples)};
    FeatureSet& features = model.features;
    if (features.further.empty()) {
        model.classes = boost(samples);
        return model;
    }
    model.fallback = boost(without_further(samples, features));
    const Samples covered = covered_samples(samples, features);
    model.classes = covered.size() > 0 ? boost(covered) : model.fallback;
    for (std::size_t i = 0; i < features.further.size(); ++i)
        features.further[i].edge_contrast = edge_contrast_of(samples, features.first_of_further(i));
    return model;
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
    const std::size_t own_features = blind.features - FeatureSet::per_volume * training_.also.size();
    for (std::size_t i = 0; i < blind.size(); ++i) {
        if (folds_of_pieces[blind.labels[i]].size() < 2) fold_of[i] = -1;
        for (std::size_t feature = FeatureSet::first_of_position + 3; feature < own_features; ++feature)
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
                return std::ranges::max_element(deciding_classes(model, samples.of(i)), {},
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
