#include "app/window/editors/plot_axis.hpp"

#include <algorithm>
#include <cmath>

#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

/// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least) return factor * power;
    }
    return 10 * power;
}

std::vector<double> multiples_within(const ValueRange& range, double step) {
    std::vector<double> values;
    for (auto tick = std::llround(std::ceil(range.low / step)); static_cast<double>(tick) * step <= range.high; ++tick)
        values.push_back(static_cast<double>(tick) * step);
    return values;
}

QFont small_font(const QPainter& painter) {
    QFont small = painter.font();
    small.setPointSizeF(8);
    return small;
}

}  // namespace

double PlotAxis::x_of(double value) const {
    return area.left() + std::clamp(range.fraction_of(value), 0.0, 1.0) * area.width();
}

double PlotAxis::value_at(double x) const {
    return rounded_within(range.at(std::clamp((x - area.left()) / area.width(), 0.0, 1.0)), range);
}

void PlotAxis::paint_scale(QPainter& painter) const {
    painter.setFont(small_font(painter));
    painter.setPen(theme::dim_text);
    const double step = round_step(range.width() * 70 / std::max(area.width(), 1.0));
    for (const double value : multiples_within(range, step)) {
        const double x = std::min(std::max(x_of(value), area.left() + 10), area.right() - 10);
        painter.drawLine(QPointF(x_of(value), area.bottom() + 2), QPointF(x_of(value), area.bottom() + 5));
        painter.drawText(QRectF(x - 45, area.bottom() + 6, 90, 16), Qt::AlignCenter, QString::number(value, 'g', 7));
    }
}

void PlotAxis::paint_heights(QPainter& painter, const HeightScale& scale, Qt::Alignment side,
                             const QColor& colour) const {
    painter.setFont(small_font(painter));
    painter.setPen(colour);
    const bool is_left = side == Qt::AlignLeft;
    const double step = std::max(round_step(scale.range.width() * 16 / std::max(area.height(), 1.0)), scale.least_step);
    for (const double value : multiples_within(scale.range, step)) {
        const double y = area.bottom() - scale.range.fraction_of(value) * area.height();
        painter.drawText(QRectF(is_left ? area.left() - 66 : area.right() + 6, y - 8, 60, 16),
                         (is_left ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter,
                         QString::number(value) + scale.suffix);
    }
}

void PlotAxis::paint_title(QPainter& painter, const QString& title, Qt::Alignment side, const QColor& colour) const {
    painter.setFont(small_font(painter));
    painter.setPen(colour);
    painter.drawText(QRectF(area.left(), area.top() - 17, area.width(), 14), static_cast<int>(side | Qt::AlignVCenter),
                     title);
}

void PlotAxis::paint_handle(QPainter& painter, double value, const QString& caption, const QColor& colour,
                            bool points_left) const {
    const double x = x_of(value);
    painter.setPen(QPen(colour, 1.5));
    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
    painter.setBrush(colour);
    painter.drawRoundedRect(QRectF(x - 3, area.center().y() - 9, 6, 18), 2, 2);
    painter.setFont(small_font(painter));
    const double width = painter.fontMetrics().horizontalAdvance(caption) + 5;
    const bool is_left = points_left ? x - width > area.left() : x + width > area.right();
    painter.drawText(QRectF(is_left ? x - width : x + 5, area.top(), width, 14), caption);
}

void paint_well(QPainter& painter, const QRect& area) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::line);
    painter.setBrush(theme::well);
    painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
}

}  // namespace voxwright
