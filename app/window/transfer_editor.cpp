#include "app/window/transfer_editor.hpp"

#include <QColorDialog>
#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "app/window/theme.hpp"

namespace voxwright {

namespace {

constexpr double handle_radius = 6;
constexpr double grab_distance = 11;

// The height is the root of the opacity, which leaves room for the faint values that make things translucent.
double height_of(double opacity) {
    return std::sqrt(opacity);
}

double opacity_at(double height) {
    return height * height;
}

/// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least) return factor * power;
    }
    return 10 * power;
}

}  // namespace

TransferEditor::TransferEditor(Document& document) : document_(document) {
    setObjectName("transfer_editor");
    setMinimumHeight(96);
    setMouseTracking(true);
    document.subscribe([this] { refresh(); });
}

void TransferEditor::refresh() {
    const auto& intensity = document_.outcome().scene.intensity;
    const Histogram histogram = intensity ? intensity->histogram : Histogram{};
    const TransferFunction& function = document_.view().look.transfer;
    if (function == function_ && histogram.counts == histogram_.counts && histogram.range == histogram_.range) return;
    if (active_ && *active_ >= function.points.size()) active_.reset();
    function_ = function;
    histogram_ = histogram;
    update();
}

QRectF TransferEditor::plot() const {
    return QRectF(rect()).adjusted(10, 9, -10, -24);
}

double TransferEditor::x_of(double value) const {
    return plot().left() + std::clamp(histogram_.range.fraction_of(value), 0.0, 1.0) * plot().width();
}

QPointF TransferEditor::position_of(const TransferPoint& point) const {
    return {x_of(point.value), plot().bottom() - height_of(point.opacity) * plot().height()};
}

TransferPoint TransferEditor::point_at(const QPointF& position) const {
    const double across = std::clamp((position.x() - plot().left()) / plot().width(), 0.0, 1.0);
    TransferPoint point = function_.at(rounded_within(histogram_.range.at(across), histogram_.range));
    point.opacity = opacity_at(std::clamp((plot().bottom() - position.y()) / plot().height(), 0.0, 1.0));
    return point;
}

std::optional<std::size_t> TransferEditor::point_near(const QPointF& position) const {
    const auto distance = [&](const TransferPoint& point) { return QLineF(position, position_of(point)).length(); };
    const auto nearest = std::ranges::min_element(function_.points, {}, distance);
    if (distance(*nearest) > grab_distance) return std::nullopt;
    return nearest - function_.points.begin();
}

void TransferEditor::change_points(const std::function<void(std::vector<TransferPoint>&)>& change) {
    document_.change_view([&](View& view) { change(view.look.transfer.points); });
}

void TransferEditor::mousePressEvent(QMouseEvent* event) {
    active_ = point_near(event->position());
    if (event->button() == Qt::RightButton) {
        if (!active_ || function_.points.size() <= 2) return;
        const auto index = static_cast<std::ptrdiff_t>(*active_);
        active_.reset();
        change_points([&](auto& points) { points.erase(points.begin() + index); });
        return;
    }
    is_dragging_ = true;
    if (active_) return;
    change_points([&](auto& points) {
        const TransferPoint point = point_at(event->position());
        const auto added =
            points.insert(std::ranges::upper_bound(points, point.value, {}, &TransferPoint::value), point);
        active_ = added - points.begin();
    });
}

void TransferEditor::mouseMoveEvent(QMouseEvent* event) {
    if (!is_dragging_ || !active_) {
        if (std::exchange(active_, point_near(event->position())) != active_) update();
        return;
    }
    change_points([&, index = *active_](auto& points) {
        TransferPoint moved = point_at(event->position());
        moved.colour = points[index].colour;
        if (index > 0) moved.value = std::max(moved.value, points[index - 1].value);
        if (index + 1 < points.size()) moved.value = std::min(moved.value, points[index + 1].value);
        points[index] = moved;
    });
}

void TransferEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
    is_dragging_ = false;
}

void TransferEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    const auto index = point_near(event->position());
    if (!index || event->button() != Qt::LeftButton) return;
    const QColor before = to_qt(function_.points[*index].colour);
    const auto set_colour = [this, index = *index](const QColor& colour) {
        change_points([&](auto& points) {
            if (index < points.size()) points[index].colour = {colour.redF(), colour.greenF(), colour.blueF()};
        });
    };
    auto* dialog = new QColorDialog(before, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::currentColorChanged, this, set_colour);
    connect(dialog, &QColorDialog::rejected, this, [set_colour, before] { set_colour(before); });
    dialog->open();
}

void TransferEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::line);
    painter.setBrush(theme::well);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    if (histogram_.counts.empty()) return;
    paint_histogram(painter);
    paint_function(painter);
    paint_scale(painter);
    paint_points(painter);
}

void TransferEditor::paint_histogram(QPainter& painter) const {
    const double tallest = std::log1p(std::max(std::ranges::max(histogram_.counts), 1U));
    QPolygonF outline;
    outline << plot().bottomLeft();
    for (std::size_t bin = 0; bin < histogram_.counts.size(); ++bin) {
        const double y = plot().bottom() - std::log1p(histogram_.counts[bin]) / tallest * plot().height();
        outline << QPointF(x_of(histogram_.edge(bin)), y) << QPointF(x_of(histogram_.edge(bin + 1)), y);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::line);
    painter.drawPolygon(outline << plot().bottomRight());
}

void TransferEditor::paint_function(QPainter& painter) const {
    QPolygonF curve;
    QLinearGradient colours(plot().bottomLeft(), plot().bottomRight());
    const int steps = qRound(plot().width());
    for (int step = 0; step <= steps; ++step) {
        const double across = static_cast<double>(step) / steps;
        const TransferPoint point = function_.at(histogram_.range.at(across));
        curve << position_of(point);
        if (step % 4 == 0) colours.setColorAt(across, to_qt(point.colour));
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours);
    painter.setOpacity(0.28);
    painter.drawPolygon(QPolygonF(curve) << plot().bottomRight() << plot().bottomLeft());
    painter.setOpacity(1);
    painter.setPen(QPen(colours, 2));
    painter.drawPolyline(curve);
}

void TransferEditor::paint_scale(QPainter& painter) const {
    QFont small = font();
    small.setPointSizeF(8);
    painter.setFont(small);
    painter.setPen(theme::dim_text);
    const ValueRange& range = histogram_.range;
    const double step = round_step(range.width() * 90 / plot().width());
    for (auto tick = std::llround(std::ceil(range.low / step)); static_cast<double>(tick) * step <= range.high;
         ++tick) {
        const double value = static_cast<double>(tick) * step;
        const double x = std::clamp(x_of(value), 20.0, width() - 20.0);
        painter.drawLine(QPointF(x_of(value), plot().bottom() + 2), QPointF(x_of(value), plot().bottom() + 5));
        painter.drawText(QRectF(x - 45, plot().bottom() + 6, 90, 16), Qt::AlignCenter, QString::number(value, 'g', 7));
    }
}

void TransferEditor::paint_points(QPainter& painter) const {
    for (std::size_t i = 0; i < function_.points.size(); ++i) {
        const TransferPoint& point = function_.points[i];
        painter.setPen(QPen(i == active_ ? theme::accent : theme::well, 2));
        painter.setBrush(to_qt(point.colour));
        painter.drawEllipse(position_of(point), handle_radius, handle_radius);
        if (i != active_) continue;
        painter.setPen(theme::text);
        painter.drawText(plot(), Qt::AlignRight | Qt::AlignVCenter,
                         QString("value %1, opacity %2%").arg(point.value).arg(100 * point.opacity, 0, 'f', 1));
    }
}

}  // namespace voxwright
