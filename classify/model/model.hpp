#pragma once

#include <variant>

#include "classify/features/feature_set.hpp"
#include "classify/model/stumps.hpp"
#include "classify/model/trees.hpp"

namespace voxwright {

/// A voxel goes to the class with the highest score, after the scores are blended with their neighbours'.
struct TreeModel {
    FeatureSet features;
    /// All trees are equally deep, and every class has equally many.
    std::vector<TreeEnsemble> classes;
    /// The step in the finest smoothed value at which neighbours count half as much.
    float edge_contrast = 1;

    bool operator==(const TreeModel&) const = default;
};

/// The voxels that were painted, which keep their class on the scan that they were painted on.
struct OwnStrokes {
    Index3 size{};
    Painted painted;
    /// Of the scan's values at those voxels; none where those are no longer known.
    std::optional<std::uint32_t> checksum;

    bool operator==(const OwnStrokes&) const = default;
};

struct Model {
    static constexpr int most_rounds = 1000;
    static constexpr int deepest = 6;

    std::variant<StumpModel, TreeModel> rule;
    std::vector<LabelName> names;
    /// The class that yields 0, or 0 for none.
    std::uint32_t background = 0;
    /// The steps that changed the values before it was trained.
    std::vector<std::string> steps_before;
    OwnStrokes strokes;

    /// Whether it uses position, and so holds only for the scan that its strokes lie on.
    [[nodiscard]] bool belongs_to_one_scan() const {
        const auto* trees = std::get_if<TreeModel>(&rule);
        return trees != nullptr && trees->features.has_position && !strokes.painted.empty();
    }

    /// Rising.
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
