#pragma once

#include <variant>

#include "classify/features/feature_set.hpp"
#include "classify/model/stumps.hpp"
#include "classify/model/trees.hpp"

namespace voxwright {

/// Boosted decision trees. Each voxel gets the class with the highest score, after a penalty for its geodesic distance
/// from the class's strokes, and edge-preserving smoothing of the scores.
struct TreeModel {
    FeatureSet features;
    /// All trees have the same depth, and every class has the same number of trees.
    std::vector<TreeEnsemble> classes;
    /// The difference in the finest smoothed value at which a neighbour's weight drops to one half.
    float edge_contrast = 1;
    /// With further volumes: trees of the same classes, number and depth on the scan's own features. They decide where
    /// any of the volumes has no data.
    std::vector<TreeEnsemble> fallback;
    /// The factor on the log distance, as `StrokeDistances` defines it. It is 0 in a model for other scans.
    float distance_weight = 0;

    /// The trees that decide for a voxel with these features.
    [[nodiscard]] const std::vector<TreeEnsemble>& classes_for(std::span<const float> own) const {
        return features.is_covered(own) ? classes : fallback;
    }

    bool operator==(const TreeModel&) const = default;
};

/// The painted voxels. On the scan that they were painted on, they keep their painted class.
struct OwnStrokes {
    Index3 size{};
    Painted painted;
    /// The checksum of the scan's values at the painted voxels. Empty if those values are no longer known.
    std::optional<std::uint32_t> checksum;
    /// At another time point they only give the position, since other things may lie under them by then. Never stored.
    bool are_from_other_time = false;

    bool operator==(const OwnStrokes&) const = default;
};

struct Model {
    static constexpr int most_rounds = 1000;
    static constexpr int deepest = 6;

    std::variant<StumpModel, TreeModel> rule;
    std::vector<LabelName> names;
    /// The class that is written as 0 in results, or 0 if there is none.
    std::uint32_t background = 0;
    /// The steps that changed the intensities before the model was trained.
    std::vector<std::string> steps_before;
    OwnStrokes strokes;

    /// Whether the model uses position features, and so is valid only for the scan that it was painted on.
    [[nodiscard]] bool belongs_to_one_scan() const {
        const auto* trees = std::get_if<TreeModel>(&rule);
        return trees != nullptr && trees->features.has_position && !strokes.painted.empty();
    }

    /// The volumes that it needs besides the scan.
    [[nodiscard]] std::span<const FurtherVolume> further() const {
        const auto* trees = std::get_if<TreeModel>(&rule);
        return trees != nullptr ? std::span(trees->features.further) : std::span<const FurtherVolume>();
    }

    /// The class labels in ascending order.
    [[nodiscard]] std::vector<std::uint8_t> labels() const {
        std::vector<std::uint8_t> found;
        std::visit(
            [&](const auto& own) {
                for (const auto& one : own.classes) found.push_back(one.label);
            },
            rule);
        return found;
    }

    bool operator==(const Model&) const = default;
};

}  // namespace voxwright
