#pragma once

#include <optional>
#include <vector>

#include "core/histogram.hpp"
#include "render/colour.hpp"

namespace voxwright {

/// An opacity is that of a layer this share of the volume's longest side thick, so it does not depend on resolution.
inline constexpr double opacity_layer_share = 1.0 / 256;

struct TransferPoint {
    double value = 0;
    Colour colour{1, 1, 1};
    double opacity = 0;

    bool operator==(const TransferPoint&) const = default;
};

/// Matter within a range of values and of gradient lengths, in values per unit of the grid. Its opacity is that at the
/// middle value, from which it falls to none at both ends.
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

    /// At least two, by rising value.
    std::vector<TransferPoint> points{{0, {0, 0, 0}, 0}, {1, {1, 1, 1}, 1}};
    std::vector<TransferRegion> regions;
    /// If there are any, they scale what the points give, by rising gradient.
    std::vector<GradientPoint> gradient_points;
    /// The thickness that the opacities are those of, in the grid's unit, if not the usual share.
    std::optional<double> layer;

    [[nodiscard]] TransferPoint at(double value) const;
    /// Beyond it, the points give nothing new. It is never empty.
    [[nodiscard]] ValueRange range() const;
    /// No value outside these has any opacity. They rise and do not overlap, and their ends may be infinite.
    [[nodiscard]] std::vector<ValueRange> visible_ranges() const;

    /// Whether the gradient points leave nothing of what the points give.
    [[nodiscard]] bool has_regions_only() const { return gradient_points == std::vector<GradientPoint>{{0, 0}}; }
    void set_regions_only(bool only) {
        gradient_points = only ? std::vector<GradientPoint>{{0, 0}} : std::vector<GradientPoint>();
    }

    bool operator==(const TransferFunction&) const = default;
};

}  // namespace voxwright
