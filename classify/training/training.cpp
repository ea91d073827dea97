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
#include "classify/training/distance_weight.hpp"
#include "classify/training/partial_coverage.hpp"
#include "classify/training/preferences.hpp"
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

/// Two slabs of each volume are held, beside the features of a tile.
Slabs fitted_for_gathering(const Slabs& scan, std::span<const Slabs> others, const FeatureMaker& maker,
                           std::int64_t overlap) {
    std::int64_t widest = bytes_per_voxel(scan.header.type);
    std::int64_t all = widest;
    for (const Slabs& other : others) {
        widest = std::max<std::int64_t>(widest, bytes_per_voxel(other.header.type));
        all += bytes_per_voxel(other.header.type);
    }
    const auto bytes = [&](std::int64_t depth) {
        constexpr std::int64_t small_tables = 2 << 20;
        const Index3 size{scan.size()[0], scan.size()[1], depth};
        return 2 * all * block_bytes(VoxelType::uint8, size) + maker.gather_bytes(scan.device(), size) + small_tables;
    };
    return scan.fitted(bytes, overlap, widest);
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

FeatureSet Trainer::features_for(const Slabs& scan, const Painted& painted) const {
    FeatureSet features = FeatureSet::for_grid(scan.header.grid);
    if (training_.is_transferable && !training_.follows_paper && !is_ct(scan))
        features.normalisation = FeatureSet::Normalisation::levels;
    if (!training_.is_transferable) features.add_places(scan.header.grid, painted, background());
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

    const Painted chosen = training_.follows_paper ? thinned(painted, most_samples_for_stumps)
                                                   : spread_out(painted, scan.size(), most_samples_for_trees);
    const bool is_first = !features_;
    if (!features_) features_ = features_for(scan, painted);
    if (!training_.is_transferable) {
        const std::uint32_t checksum = checksum_at(scan, painted);
        strokes_ = {scan.size(), std::move(painted), checksum};
    }
    FeatureSet& features = *features_;
    const FeatureMaker maker(features, scan.header.grid);
    const FurtherSlabs others(further, features);
    const float gain = training_.follows_paper ? 1 : gain_for(scan, features);
    const std::int64_t overlap = training_.follows_paper ? 1 : maker.halo()[2];
    const Slabs cut = fitted_for_gathering(scan, others.parts(), maker, overlap);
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
    if (!training_.is_transferable && !training_.follows_paper) {
        distances_ =
            std::make_shared<StrokeDistances>(StrokeDistances::of(scan, further, strokes_.painted, samples_.classes()));
        const CellGrid& cells = distances_->cells;
        for (const PaintedVoxel voxel : chosen)
            folds_.push_back(cells.fold_of(cells.cell_of(voxel_at(voxel.offset, scan.size()))));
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
        "the classes have no names, so the lowest, {}, is the background and yields 0 (give --background to choose "
        "another, or none)",
        lowest_label_);
}

std::vector<float> Trainer::preferences() const {
    return training_.follows_paper ? std::vector<float>()
                                   : feature_preferences(features_.value_or(FeatureSet{}), samples_);
}

std::variant<StumpModel, TreeModel> Trainer::learn(const Samples& samples, std::span<const float> preferences,
                                                   std::optional<int> rounds, const Progress& progress) const {
    if (training_.follows_paper) return boost_stumps(samples, rounds.value_or(30), progress);
    TreeModel model{.features = features_.value_or(FeatureSet{}), .edge_contrast = edge_contrast_of(samples)};
    FeatureSet& features = model.features;

    const auto boost = [&](const Samples& own) {
        return boost_trees(own, preferences, rounds.value_or(60), training_.depth, progress);
    };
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
    const std::vector<float> own = preferences();
    Model model{
        .rule = learn(samples_, own, training_.rounds, progress), .background = background(), .strokes = strokes_};
    model.names = names_of(model);
    if (distances_) {
        auto& trees = std::get<TreeModel>(model.rule);
        const auto error_of_trees = [&] {
            // A few trees tell that well enough.
            constexpr int rounds = 15;
            return mean_error(validate(samples_, folds_, CellGrid::folds, [&](const Samples& rest) {
                return learn(rest, own, rounds, {.should_stop = progress.should_stop});
            }));
        };
        trees.distance_weight = distance_weight_for(trees, samples_, distances_->left_out_error, error_of_trees);
    }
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
    return validate(samples_, fold_of, folds, [&, own = preferences()](const Samples& rest) {
        return learn(rest, own, training_.rounds, {.should_stop = progress.should_stop});
    });
}

}  // namespace voxwright
