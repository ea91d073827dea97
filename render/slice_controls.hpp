#pragma once

#include <array>

#include "render/view.hpp"

namespace voxwright {

// Where the controls within a slice view lie, for drawing them and for the mouse. `scale` is the device pixel ratio.

/// The slider along the right edge, which goes through the slices.
class SliceSlider {
public:
    /// In device-independent pixels.
    static constexpr int width = 14;

    SliceSlider(const SliceFrame& frame, double scale);

    /// Where the mouse takes hold of it.
    [[nodiscard]] const Rectangle& strip() const { return strip_; }
    [[nodiscard]] Point top() const { return point_of(last_); }
    [[nodiscard]] Point bottom() const { return point_of(first_); }
    [[nodiscard]] Point knob() const { return point_of(0); }
    /// The whole number of slices from the present one to that at a pixel.
    [[nodiscard]] double slices_to(Point pixel) const;

private:
    [[nodiscard]] Point point_of(double slice) const;

    Rectangle strip_;
    /// The ends of the grid, counted from the present slice.
    double first_ = 0, last_ = 0;
};

/// An arm of the crosshair: where another view's plane cuts this one.
struct CrosshairArm {
    Plane marked = Plane::axial;
    /// A unit vector on the screen.
    Point way;
    /// Dragging it turns the planes.
    Point handle;
};

std::array<CrosshairArm, 4> crosshair_arms(const View& view, const SliceFrame& frame, Plane plane);

}  // namespace voxwright
