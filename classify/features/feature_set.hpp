#pragma once

#include <string>
#include <vector>

#include "classify/features/grey_levels.hpp"
#include "filters/painting/painted.hpp"

namespace voxwright {

/// The features that the trees can split on, in patient axes and the grid's unit. In order: the voxel value, nine
/// features for each scale, the position, and the distance to each group of anchors.
struct FeatureSet {
    static constexpr int scale_count = 4;
    static constexpr int per_scale = 9;
    static constexpr int first_of_position = 1 + scale_count * per_scale;
    static constexpr std::size_t most_anchored_classes = 8;

    /// The standard deviations of the Gaussians, in ascending order.
    std::array<double, scale_count> scales{};
    bool physical = false;
    /// How the intensities of another scan are normalised: not at all, by its brightness, or to match `levels`.
    enum class Normalisation { none, brightness, levels };
    Normalisation normalisation = Normalisation::none;
    GreyLevels levels;
    /// Position and anchors are valid only for the scan that was painted.
    bool has_position = false;
    /// For some classes, the two cluster centres of their strokes. The feature is the distance to the nearer one.
    std::vector<std::array<Vector3, 2>> anchors;

    /// A feature set with scales that suit the grid, and without position features.
    static FeatureSet for_grid(const Grid& grid);
    /// Adds the position features, and the distance to the strokes of each class except the background.
    void add_places(const Grid& grid, const Painted& painted, std::uint32_t background);

    [[nodiscard]] bool normalises() const { return normalisation != Normalisation::none; }
    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] int count() const {
        return first_of_position + (has_position ? 3 + static_cast<int>(anchors.size()) : 0);
    }

    bool operator==(const FeatureSet&) const = default;
};

}  // namespace voxwright
