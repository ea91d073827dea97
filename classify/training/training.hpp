#pragma once

#include <optional>

#include "classify/features/samples.hpp"
#include "classify/model/model.hpp"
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

struct ClassAccuracy {
    std::uint8_t label = 0;
    std::int64_t samples = 0;
    std::int64_t right = 0;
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
    /// Stratified cross-validation over the painted voxels, without the blending of scores.
    [[nodiscard]] std::vector<ClassAccuracy> cross_validate(int folds, const Progress& progress = {}) const;

    /// The same, but whole strokes are left out, and so is the distance from them. Classes with just one stroke are not
    /// listed. It needs a model that uses position.
    [[nodiscard]] std::vector<ClassAccuracy> leave_strokes_out(const Progress& progress = {}) const;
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
    [[nodiscard]] FeatureSet features_for(const Slabs& scan, const Painted& chosen) const;
    /// Samples whose fold is negative are never left out.
    [[nodiscard]] std::vector<ClassAccuracy> validate(const Samples& samples, const std::vector<int>& fold_of,
                                                      int folds, const Progress& progress) const;

    [[nodiscard]] std::variant<StumpModel, TreeModel> learn(const Samples& samples, const Progress& progress) const;
    [[nodiscard]] std::uint32_t background() const;

    Training training_;
    std::optional<FeatureSet> features_;
    Samples samples_;
    std::vector<LabelName> names_;
    OwnStrokes strokes_;
    Painted sampled_;  // of the last scan

    std::uint8_t lowest_label_ = UINT8_MAX;
};

}  // namespace voxwright
