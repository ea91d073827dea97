#include "app/window/panels/size_plot.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <QMouseEvent>

#include "app/window/panels/particle_rows.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

SizePlot::SizePlot(Session& session) : session_(session) {
    setObjectName("size_plot");
    setMinimumSize(240, 90);
    setCursor(Qt::SizeHorCursor);
    setToolTip("Bars count the particles, and the curve adds up their volume. Drag from either side to hide some.");
}

void SizePlot::display(const TableUnit& unit) {
    const auto table = session_.preview.outcome().particles ? session_.preview.outcome().particles->table : nullptr;
    const ParticleStyle style = session_.options.particle_style().value_or(ParticleStyle{});
    const Column* column = table ? table->find(style.filter_column) : nullptr;
    const double factor = std::pow(unit.factor, column != nullptr ? column->dimension : 0);
    const bool counts_anew = table != table_ || style.filter_column != style_.filter_column || factor != factor_;
    if (!counts_anew && style == style_) return;
    table_ = table;
    style_ = style;
    factor_ = factor;
    title_ = column != nullptr ? title_of(*column, unit) : "";
    if (counts_anew) count(column);
    update();
}

void SizePlot::count(const Column* column) {
    numbers_.clear();
    if (column == nullptr) return;
    range_ = {INFINITY, -INFINITY};
    for (const double value : column->values)
        range_ = {std::fmin(range_.low, factor_ * value), std::fmax(range_.high, factor_ * value)};
    if (range_.low > range_.high || !std::isfinite(range_.width())) return;
    range_ = range_.width() > 1e-9 * std::abs(range_.low)
                 ? ValueRange{range_.at(-0.02), range_.at(1.02)}
                 : ValueRange{range_.low - 1 - std::abs(range_.low), range_.high + 1 + std::abs(range_.low)};
    const double bins = std::round(std::clamp(2 * std::sqrt(static_cast<double>(table_->rows())), 12.0, 80.0));
    numbers_.assign(static_cast<std::size_t>(bins), 0);
    volumes_ = numbers_;
    const Column* volumes = table_->find("volume");
    // The curve passes through the summary's percentiles.
    const Column* weights =
        summarise(*table_, {}).value_or(Summary{}).is_weighted ? table_->find("border_weight") : nullptr;
    for (std::size_t row = 0; row < table_->rows(); ++row) {
        if (!std::isfinite(column->values[row])) continue;
        const auto bin = static_cast<std::size_t>(range_.fraction_of(factor_ * column->values[row]) * bins);
        ++numbers_.at(bin);
        volumes_.at(bin) +=
            (volumes != nullptr ? volumes->values[row] : 1) * (weights != nullptr ? weights->values[row] : 1);
    }
    std::partial_sum(volumes_.begin(), volumes_.end(), volumes_.begin());
}

ValueRange SizePlot::ends() const {
    return {factor_ * style_.filter.low.value_or(range_.low / factor_),
            factor_ * style_.filter.high.value_or(range_.high / factor_)};
}

void SizePlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paint_well(painter, rect());
    if (numbers_.empty()) return;
    const QRectF area = axis().area;
    const double tallest = std::ranges::max(numbers_);
    const double width = area.width() / static_cast<double>(numbers_.size());
    QPolygonF curve;
    curve << area.bottomLeft();
    for (std::size_t bin = 0; bin < numbers_.size(); ++bin) {
        const double left = area.left() + width * static_cast<double>(bin);
        const double height = numbers_[bin] > 0 ? std::max(numbers_[bin] / tallest * area.height(), 1.5) : 0;
        painter.fillRect(QRectF(left + 0.5, area.bottom() - height, width - 1, height), theme::accent.darker(130));
        curve << QPointF(left + width, area.bottom() - volumes_[bin] / volumes_.back() * area.height());
    }
    painter.setPen(QPen(to_qt(label_colour(2)), 1.5));
    painter.drawPolyline(curve);
    const QColor shade(21, 23, 27, 190);
    painter.fillRect(QRectF(area.topLeft(), QPointF(axis().x_of(ends().low), area.bottom())), shade);
    painter.fillRect(QRectF(QPointF(axis().x_of(ends().high), area.top()), area.bottomRight()), shade);
    axis().paint_scale(painter);
    axis().paint_heights(painter, {.range = {0, tallest}, .least_step = 1}, Qt::AlignLeft, theme::accent);
    axis().paint_heights(painter, {{0, 100}, "%"}, Qt::AlignRight, to_qt(label_colour(2)));
    axis().paint_title(painter, "Number", Qt::AlignLeft, theme::accent);
    axis().paint_title(painter, title_, Qt::AlignHCenter, theme::dim_text);
    axis().paint_title(painter, "Cum. volume", Qt::AlignRight, to_qt(label_colour(2)));
    axis().paint_handle(painter, ends().low, "", theme::text, true);
    axis().paint_handle(painter, ends().high, "", theme::text, false);
}

void SizePlot::mousePressEvent(QMouseEvent* event) {
    if (numbers_.empty()) return;
    drags_high_end_ = event->position().x() > (axis().x_of(ends().low) + axis().x_of(ends().high)) / 2;
    mouseMoveEvent(event);
}

void SizePlot::mouseMoveEvent(QMouseEvent* event) {
    if (!drags_high_end_ || !session_.options.particle_style()) return;
    const double x = event->position().x();
    const double value = axis().value_at(x);
    ParticleStyle style = style_;
    if (*drags_high_end_) {
        style.filter.high =
            x < axis().area.right() ? std::optional(std::max(value, ends().low) / factor_) : std::nullopt;
    } else {
        style.filter.low =
            x > axis().area.left() ? std::optional(std::min(value, ends().high) / factor_) : std::nullopt;
    }
    session_.options.set_particle_style(style);
}

void SizePlot::mouseReleaseEvent(QMouseEvent* /*event*/) {
    drags_high_end_.reset();
}

}  // namespace voxwright
