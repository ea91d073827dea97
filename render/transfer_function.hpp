#pragma once

#include <optional>
#include <vector>

#include "core/histogram.hpp"
#include "render/colour.hpp"

namespace voxwright {

/// Opacities refer to a layer whose thickness is this fraction of the volume's longest side, so they do not depend on
/// the resolution.
inline constexpr double opacity_layer_share = 1.0 / 256;

struct TransferPoint {
    double value = 0;
    Colour colour{1, 1, 1};
    double opacity = 0;

    bool operator==(const TransferPoint&) const = default;
};

/// A region of a 2D transfer function: a range of values, and a range of gradient magnitudes in values per unit of the
/// grid. Its opacity peaks at the middle value, and falls to zero at both ends.
struct TransferRegion {
    ValueRange values;
    ValueRange gradients;
    Colour colour{1, 1, 1};
    double opacity = 0.5;

    bool operator==(const TransferRegion&) const = default;
};

struct GradientPoint {
    double gradient = 0;
    double share = 1;

    bool operator==(const GradientPoint&) const = default;
};

/// Colour and opacity by voxel value: linear between the points, and constant beyond them. Regions add to that.
struct TransferFunction {
    static constexpr std::size_t most_regions = 8;
    static constexpr std::size_t most_gradient_points = 16;

    /// At least two points, sorted by value.
    std::vector<TransferPoint> points{{0, {0, 0, 0}, 0}, {1, {1, 1, 1}, 1}};
    std::vector<TransferRegion> regions;
    /// Gradient opacity, sorted by gradient magnitude. If there are any such points, they scale the opacity of
    /// `points`.
    std::vector<GradientPoint> gradient_points;
    /// The thickness that the opacities refer to, in the grid's unit. It overrides `opacity_layer_share`.
    std::optional<double> layer;

    [[nodiscard]] TransferPoint at(double value) const;
    /// The range outside which the function of `points` is constant. It is never empty.
    [[nodiscard]] ValueRange range() const;
    /// The value ranges with non-zero opacity. They are sorted and disjoint, and their limits may be infinite.
    [[nodiscard]] std::vector<ValueRange> visible_ranges() const;

    /// Whether the gradient opacity is zero everywhere, so that only the regions are visible.
    [[nodiscard]] bool has_regions_only() const { return gradient_points == std::vector<GradientPoint>{{0, 0}}; }
    void set_regions_only(bool only) {
        gradient_points = only ? std::vector<GradientPoint>{{0, 0}} : std::vector<GradientPoint>();
    }

    bool operator==(const TransferFunction&) const = default;
};

}  // namespace voxwright
