#pragma once

#include <QPainter>

#include "core/histogram.hpp"

namespace voxwright {

/// Maps values onto the width of a plot.
struct PlotAxis {
    QRectF area;
    ValueRange range;

    /// Both keep within the plot.
    [[nodiscard]] double x_of(double value) const;
    [[nodiscard]] double value_at(double x) const;

    /// Round numbers below the area.
    void paint_scale(QPainter& painter) const;
    /// An upright line that can be dragged. Its caption is on the side that `points_left` tells.
    void paint_handle(QPainter& painter, double value, const QString& caption, const QColor& colour,
                      bool points_left) const;
};

/// The dark, rounded ground of a plot.
void paint_well(QPainter& painter, const QRect& area);

}  // namespace voxwright
