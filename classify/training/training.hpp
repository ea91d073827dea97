#pragma once

#include <optional>

#include "classify/features/samples.hpp"
#include "classify/geodesic/stroke_distances.hpp"
#include "classify/training/validation.hpp"
#include "core/compute/slabs.hpp"

namespace voxwright {

struct Training {
    bool follows_paper = false;
    /// By default, 30 stumps or 60 trees for each class.
    std::optional<int> rounds;
    int depth = 3;
    /// Whether the model is meant for other scans. It then does not use position, and normalises scans that are not CT.
    bool is_transferable = false;
    /// The class that yields 0, or 0 for none. By default it is the one that has that role or is named Background, or
    /// among classes without names the lowest.
    std::optional<std::uint32_t> background;
    /// The names of further volumes, whose features join those of the scan. The paper's stumps take none.
    std::vector<std::string> also;
};

/// Learns from the strokes on one scan, or for a transferable model on several.
class Trainer {
public:
    explicit Trainer(Training training) : training_(std::move(training)) {}

    /// The strokes lie on the original grid. `further` has the volumes of `Training::also`.
    void add_scan(const Slabs& volume, const NamedStrokes& strokes, std::span<const Slabs> further = {});
    [[nodiscard]] std::size_t sample_count() const { return samples_.size(); }

    /// Throws unless the strokes hold two classes or more.
    [[nodiscard]] Model train(const Progress& progress = {}) const;
    /// Stratified cross-validation over the painted voxels.
    [[nodiscard]] std::vector<ClassAccuracy> cross_validate(int folds, const Progress& progress = {}) const;

    /// Null unless the model is one of trees for this scan alone.
    [[nodiscard]] const SharedDistances& distances() const { return distances_; }
    [[nodiscard]] const Samples& samples() const { return samples_; }
    [[nodiscard]] const OwnStrokes& strokes() const { return strokes_; }
    /// The names that the strokes give to a model's classes.
    [[nodiscard]] std::vector<LabelName> names_of(const Model& model) const;
    /// A sentence if nothing told which class is the background, so that the lowest was taken.
    [[nodiscard]] std::optional<std::string> background_warning() const;
    /// A clause if some classes are painted only where a further volume has no data.
    [[nodiscard]] std::optional<std::string> coverage_warning() const;
    /// Whether a model was trained on just these further volumes, with the same features at the samples.
    [[nodiscard]] bool has_further_volumes_of(const Model& model) const;

private:
    /// Those that suit the first scan.
    [[nodiscard]] FeatureSet features_for(const Slabs& scan, const Painted& painted) const;

    /// Of the trees' features; empty for stumps.
    [[nodiscard]] std::vector<float> preferences() const;
    [[nodiscard]] std::variant<StumpModel, TreeModel> learn(const Samples& samples, std::span<const float> preferences,
                                                            std::optional<int> rounds, const Progress& progress) const;
    [[nodiscard]] std::uint32_t background() const;

    Training training_;
    std::optional<FeatureSet> features_;
    Samples samples_;
    std::vector<LabelName> names_;
    OwnStrokes strokes_;
    SharedDistances distances_;
    /// Of each sample, in the cross-validation of those distances.
    std::vector<int> folds_;

    std::uint8_t lowest_label_ = UINT8_MAX;
};

}  // namespace voxwright
