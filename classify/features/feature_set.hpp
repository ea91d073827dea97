#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "classify/features/grey_levels.hpp"
#include "filters/painting/painted.hpp"

namespace voxwright {

/// The geometric mean of the spacing. An axis that is one voxel long is left out, since its spacing is often made up.
double typical_spacing(const Grid& grid);

/// Another volume on the scan's grid, whose features join those of the scan.
struct FurtherVolume {
    std::string name;
    /// Its values are scaled to match these, unless they are empty.
    GreyLevels levels;
    /// Like `TreeModel::edge_contrast`, for this volume.
    float edge_contrast = 1;
    /// Of its features at the training samples. It tells whether training would still give the same model.
    std::uint32_t checksum = 0;

    bool operator==(const FurtherVolume&) const = default;
};

/// The features that the trees can split on, in patient axes and the grid's unit. In order: the voxel value, nine
/// features for each scale, three differences of Gaussians, nine features of the structure tensor, the position, and
/// the distance to each group of anchors. Then come the value, the features of each scale and the differences for each
/// further volume. That value is NaN where the volume has no data.
struct FeatureSet {
    static constexpr int scale_count = 4;
    static constexpr int per_scale = 9;
    static constexpr int first_of_differences = 1 + scale_count * per_scale;
    /// The finer and the coarser scale of each difference.
    static constexpr std::array<std::array<int, 2>, 3> differences{{{0, 2}, {0, 3}, {1, 3}}};
    static constexpr int per_volume = first_of_differences + differences.size();
    static constexpr int first_of_texture = per_volume;
    static constexpr int texture_scale = 2;
    static constexpr int first_of_position = first_of_texture + 9;
    static constexpr std::size_t most_further = 7;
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
    std::vector<FurtherVolume> further;

    /// A feature set with scales that suit the grid, and without position features.
    static FeatureSet for_grid(const Grid& grid);
    /// Adds the position features, and the distance to the strokes of each class except the background.
    void add_places(const Grid& grid, const Painted& painted, std::uint32_t background);

    [[nodiscard]] bool normalises() const { return normalisation != Normalisation::none; }
    [[nodiscard]] std::vector<std::string> names() const;
    /// The number of features that need only the scan.
    [[nodiscard]] int own_count() const {
        return first_of_position + (has_position ? 3 + static_cast<int>(anchors.size()) : 0);
    }
    [[nodiscard]] int first_of_further(std::size_t volume) const {
        return own_count() + per_volume * static_cast<int>(volume);
    }
    [[nodiscard]] int count() const { return first_of_further(further.size()); }
    /// The volume that a feature is of, with 0 for the scan, and its number among that volume's features.
    [[nodiscard]] std::pair<int, int> place_of(int feature) const {
        const int beyond = feature - own_count();
        return beyond < 0 ? std::pair(0, feature) : std::pair(1 + beyond / per_volume, beyond % per_volume);
    }
    /// Whether all further volumes have data at a voxel with these features.
    [[nodiscard]] bool is_covered(std::span<const float> features) const;

    bool operator==(const FeatureSet&) const = default;
};

}  // namespace voxwright
