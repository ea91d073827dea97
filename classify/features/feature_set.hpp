#pragma once

#include <string>
#include <vector>

#include "classify/features/grey_levels.hpp"
#include "filters/painting/painted.hpp"

namespace voxwright {

/// The features that trees choose from, in patient axes and the grid's unit. In order: the value; nine for each scale;
/// the position; and the distance from each group of anchors.
struct FeatureSet {
    static constexpr int scale_count = 4;
    static constexpr int per_scale = 9;
    static constexpr int first_of_position = 1 + scale_count * per_scale;
    static constexpr std::size_t most_anchored_classes = 8;

    /// Standard deviations of Gaussians, rising.
    std::array<double, scale_count> scales{};
    bool physical = false;
    /// How the values of another scan are scaled: not at all, by its brightness, or so that they match `levels`.
    enum class Normalisation { none, brightness, levels };
    Normalisation normalisation = Normalisation::none;
    GreyLevels levels;
    /// These two only hold for the scan that was painted.
    bool has_position = false;
    /// For some classes, the middles of two halves of their strokes. The nearer counts.
    std::vector<std::array<Vector3, 2>> anchors;

    /// Scales that suit a grid, and nothing else.
    static FeatureSet for_grid(const Grid& grid);
    /// Adds position, and the distance from the strokes of each class but the background.
    void add_places(const Grid& grid, const Painted& painted, std::uint32_t background);

    [[nodiscard]] bool normalises() const { return normalisation != Normalisation::none; }
    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] int count() const {
        return first_of_position + (has_position ? 3 + static_cast<int>(anchors.size()) : 0);
    }

    bool operator==(const FeatureSet&) const = default;
};

}  // namespace voxwright
