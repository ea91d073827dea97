#pragma once

#include "core/grid.hpp"
#include "render/transfer_function.hpp"

namespace voxwright {

/// How intensities are shown.
struct Look {
    TransferFunction transfer;
    /// The values that the slices show as black and as white.
    ValueRange window;
    /// Whether slices use a diverging colour map instead, from blue through black to orange. Iso-surfaces then come in
    /// pairs.
    bool diverges = false;
    std::optional<double> iso;
    /// The same as `window`, for the maximum intensity projection.
    std::optional<ValueRange> projection;
    /// For the slices and the maximum intensity projection.
    ColourMap colour_map = ColourMap::grey;

    /// The iso value. It defaults to where the transfer function first reaches half its maximum opacity.
    [[nodiscard]] double iso_value() const;
    /// The range of the projection. It defaults to the window, widened until the brightest structures no longer
    /// saturate.
    [[nodiscard]] ValueRange projected_range(const Histogram& histogram) const;
    /// Multiplies the window's width, and raises its level by a fraction of the width.
    void adjust_window(double widening, double raising);
    /// The colour that the slices give to a value. With `is_inverted`, the least value is the brightest.
    [[nodiscard]] Colour colour_of(double value, bool is_inverted) const;
    /// With that colour map, which also colours the transfer function unless it is grey.
    [[nodiscard]] Look coloured(ColourMap map) const;

    bool operator==(const Look&) const = default;
};

/// How a layer is shown among others.
struct LayerStyle {
    Look look;
    /// Its weight in the slices. In 3D it scales the opacities of the transfer function, or of the labels.
    double opacity = 1;
    bool is_visible = true;

    bool operator==(const LayerStyle&) const = default;
};

/// The range of most values, and the Otsu threshold between dark and bright.
struct Landmarks {
    ValueRange bulk;
    double split = 0;

    explicit Landmarks(const Histogram& histogram);
};

/// A look for signed values: centred on zero, which is transparent.
Look diverging_look(const Histogram& histogram);
/// A look for a map of thickness: 0 is transparent, and all else solid and coloured by its value.
Look thickness_look(const Histogram& histogram, const Grid& grid);

}  // namespace voxwright
