#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include <QWheelEvent>

#include "app/session/event.hpp"
#include "app/window/editors/plot_axis.hpp"

namespace voxwright {

/// What the two editors of the transfer function share with the fields above them.
struct EditorState {
    /// The visible part of the histogram's range, as fractions of it.
    ValueRange zoom;
    std::optional<std::size_t> point;
    std::optional<std::size_t> region;
    /// Another point or region has been selected.
    Event<> selection_changed;

    [[nodiscard]] ValueRange shown(const ValueRange& whole) const { return {whole.at(zoom.low), whole.at(zoom.high)}; }

    /// The value under the pointer stays there. With Shift, the wheel pans instead.
    void turn_wheel(const QWheelEvent& event, const QRectF& plot) {
        const double notches = (event.angleDelta().x() + event.angleDelta().y()) / 120.0;
        const double place = (event.position().x() - plot.left()) / plot.width();
        const bool pans = event.modifiers().testFlag(Qt::ShiftModifier);
        const double width = pans ? zoom.width() : std::clamp(zoom.width() / std::pow(1.25, notches), 0.01, 1.0);
        const double low = std::clamp(zoom.at(place) - (pans ? place + 0.1 * notches : place) * width, 0.0, 1 - width);
        zoom = {low, low + width};
    }
};

}  // namespace voxwright
