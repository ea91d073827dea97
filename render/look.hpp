#pragma once

#include "render/transfer_function.hpp"

namespace voxwright {

/// How intensities are shown.
struct Look {
    TransferFunction transfer;
    /// The values that the slices show as black and as white.
    ValueRange window;
    /// Whether the slices run from blue through black to orange instead, and iso-surfaces come in pairs.
    bool diverges = false;
    std::optional<double> iso;
    /// The same as `window`, for the maximum intensity projection.
    std::optional<ValueRange> projection;

    /// With none given, where the transfer function first reaches half its highest opacity.
    [[nodiscard]] double iso_value() const;
    /// With none given, the window, widened until the brightest structures no longer burn out.
    [[nodiscard]] ValueRange projected_range(const Histogram& histogram) const;
    bool operator==(const Look&) const = default;
};

/// Where most values lie, and the one that best parts dark from bright.
struct Landmarks {
    ValueRange bulk;
    double split = 0;

    explicit Landmarks(const Histogram& histogram);
};

/// For signed values: centred on zero, which is clear.
Look diverging_look(const Histogram& histogram);

}  // namespace voxwright
