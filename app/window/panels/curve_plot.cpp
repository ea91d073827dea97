#include "app/window/panels/curve_plot.hpp"

#include <algorithm>
#include <cmath>

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <fmt/format.h>

#include "app/window/editors/plot_axis.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/pipeline/source.hpp"

namespace voxwright {

namespace {

ValueRange finite_extent(const std::vector<double>& values) {
    ValueRange range{INFINITY, -INFINITY};
    for (const double value : values) {
        if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    }
    return range;
}

/// A constant curve runs through the middle.
ValueRange plotted_range(const std::vector<double>& values) {
    const ValueRange range = finite_extent(values);
    if (range.width() < 0) return {0, 1};
    const double size = std::abs(range.low);
    return range.width() > 1e-6 * size ? range : ValueRange{range.low - 1 - size / 10, range.low + 1 + size / 10};
}

QPainterPath path_of(const PlotAxis& axis, const std::vector<double>& places, const std::vector<double>& values) {
    const ValueRange range = plotted_range(values);
    QPainterPath path;
    bool continues = false;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const bool joins = std::exchange(continues, std::isfinite(values[i]));
        if (!continues) continue;
        const QPointF point(axis.x_of(places[i]),
                            axis.area.bottom() - range.fraction_of(values[i]) * axis.area.height());
        joins ? path.lineTo(point) : path.moveTo(point);
    }
    return path;
}

/// With the value at one place, or else the range.
QString key_of(const Curves::Curve& curve, std::optional<std::size_t> place) {
    const ValueRange range = finite_extent(curve.values);
    std::string values =
        place ? fmt::format("{:.5g}", curve.values[*place]) : fmt::format("{:.4g} to {:.4g}", range.low, range.high);
    values =
        range.width() < 0 || (place && !std::isfinite(curve.values[*place])) ? "outside" : values + " " + curve.unit;
    return QString::fromStdString(fmt::format("{}: {}", curve.layer == original_name ? "Scan" : curve.layer, values));
}

}  // namespace

CurvePlot::CurvePlot() {
    setObjectName("curve_plot");
    setToolTip(
        "The first curve has the left scale, and the second the right one. Point at the plot to read all values.");
    setMinimumSize(200, 94);
    setMouseTracking(true);
}

void CurvePlot::display(std::optional<Curves> curves) {
    curves_ = std::move(curves);
    update();
}

void CurvePlot::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position().x();
    update();
}

void CurvePlot::leaveEvent(QEvent* /*event*/) {
    pointer_.reset();
    update();
}

void CurvePlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paint_well(painter, rect());
    painter.setPen(theme::dim_text);
    if (!curves_ || !(curves_->places.back() > 0)) {
        painter.drawText(rect(), Qt::AlignCenter, "A line profile or a plot over time shows here.");
        return;
    }
    const Curves& curves = *curves_;
    const PlotAxis axis{QRectF(rect()).adjusted(52, 28, curves.curves.size() > 1 ? -52 : -12, -38),
                        {0, curves.places.back()}};
    std::optional<std::size_t> place;
    QString title =
        QString::fromStdString(curves.axis).replace("_point", " point").replace("_um", "_µm").replace("_", ", ");
    if (pointer_) {
        const std::size_t nearest =
            std::llround(std::clamp(axis.range.fraction_of(axis.value_at(*pointer_)), 0.0, 1.0) *
                         static_cast<double>(curves.places.size() - 1));
        const double x = axis.x_of(curves.places[nearest]);
        painter.drawLine(QLineF(x, axis.area.top(), x, axis.area.bottom()));
        title += QString(": %1").arg(curves.places[nearest], 0, 'g', 4);
        place = nearest;
    }
    const QRect keys = rect().adjusted(12, 4, -12, 0);
    axis.paint_scale(painter);
    painter.drawText(axis.area.adjusted(0, 0, 0, 34), Qt::AlignHCenter | Qt::AlignBottom, title);

    painter.setBrush(Qt::NoBrush);
    int left = 0;
    for (std::uint32_t number = 1; const Curves::Curve& curve : curves.curves) {
        const QColor colour = number == 1 ? theme::text : to_qt(label_colour(number));
        if (number <= 2)
            axis.paint_heights(painter, {plotted_range(curve.values)}, number == 1 ? Qt::AlignLeft : Qt::AlignRight,
                               colour);
        painter.setPen(QPen(colour, 1.5));
        painter.drawPath(path_of(axis, curves.places, curve.values));
        const int room = (keys.width() - left) / static_cast<int>(curves.curves.size() + 1 - number);
        const QString key = painter.fontMetrics().elidedText(key_of(curve, place), Qt::ElideLeft, room);
        painter.drawText(keys.adjusted(left, 0, 0, 0), Qt::AlignLeft | Qt::AlignTop, key);
        left += painter.fontMetrics().horizontalAdvance(key) + 16;
        ++number;
    }
}

}  // namespace voxwright
