#pragma once

#include <QPainter>

#include "core/histogram.hpp"

namespace voxwright {

struct HeightScale {
    /// From the bottom of a plot to its top. It must not be empty.
    ValueRange range;
    QString suffix;
    /// 1 for counts.
    double least_step = 0;
};

/// Maps values onto the width of a plot.
struct PlotAxis {
    QRectF area;
    ValueRange range;

    /// Both clamp their result to the plot.
    [[nodiscard]] double x_of(double value) const;
    [[nodiscard]] double value_at(double x) const;

    /// Draws tick labels at round numbers below the area.
    void paint_scale(QPainter& painter) const;
    /// Draws a vertical scale beside the area, on the left or the right.
    void paint_heights(QPainter& painter, const HeightScale& scale, Qt::Alignment side, const QColor& colour) const;
    /// Writes above the area.
    void paint_title(QPainter& painter, const QString& title, Qt::Alignment side, const QColor& colour) const;
    /// Draws a vertical line that can be dragged. `points_left` chooses the side of its caption.
    void paint_handle(QPainter& painter, double value, const QString& caption, const QColor& colour,
                      bool points_left) const;
};

/// The dark, rounded background of a plot.
void paint_well(QPainter& painter, const QRect& area);

}  // namespace voxwright
