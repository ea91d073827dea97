#pragma once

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

/// Colour and opacity by voxel value: linear between the points, and constant beyond them.
struct TransferFunction {
    /// At least two, by rising value.
    std::vector<TransferPoint> points{{0, {0, 0, 0}, 0}, {1, {1, 1, 1}, 1}};

    [[nodiscard]] TransferPoint at(double value) const;
    /// From the first point to the last, and never empty.
    [[nodiscard]] ValueRange range() const;
    /// No value outside this has any opacity. Its ends may be infinite, or in the wrong order.
    [[nodiscard]] ValueRange visible_range() const;

    bool operator==(const TransferFunction&) const = default;
};

}  // namespace voxwright
