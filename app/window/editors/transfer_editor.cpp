#include "app/window/editors/transfer_editor.hpp"

#include <algorithm>
#include <cmath>

#include <QMouseEvent>
#include <QPainter>
#include <fmt/format.h>

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

constexpr double handle_radius = 6;
constexpr double grab_distance = 11;

// The height is the square root of the opacity, which gives low opacities more room.
double height_of(double opacity) {
    return std::sqrt(opacity);
}

double opacity_at(double height) {
    return height * height;
}

}  // namespace

TransferEditor::TransferEditor(Session& session, EditorState& state) : session_(session), state_(state) {
    setToolTip(
        "Click to add a point, double-click to colour it, right-click to remove it. The wheel zooms, and with Shift "
        "pans.");
    setObjectName("transfer_editor");
    setMinimumHeight(96);
    setMouseTracking(true);
    follow(this, {session.project.changed, session.preview.outcome_changed, session.view.changed},
           [this] { refresh(); });
}

void TransferEditor::refresh() {
    const auto intensity = session_.view.selected_voxels().intensity;
    const Histogram histogram = intensity ? intensity->histogram : Histogram{};
    const TransferFunction& function = session_.view.look().transfer;
    std::vector<Level> levels =
        session_.view.selected_layer() == nullptr ? selected_levels(session_) : std::vector<Level>();
    if (std::exchange(levels_, levels) == levels && function == function_ && histogram.counts == histogram_.counts &&
        histogram.range == histogram_.range)
        return;
    if (active_ && *active_ >= function.points.size()) active_.reset();
    function_ = function;
    histogram_ = histogram;
    update();
}

QRectF TransferEditor::plot() const {
    return QRectF(rect()).adjusted(10, 9, -10, -24);
}

double TransferEditor::x_of(double value) const {
    return axis().x_of(value);
}

QPointF TransferEditor::position_of(const TransferPoint& point) const {
    return {x_of(point.value), plot().bottom() - height_of(point.opacity) * plot().height()};
}

TransferPoint TransferEditor::point_at(const QPointF& position) const {
    TransferPoint point = function_.at(axis().value_at(position.x()));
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
    session_.view.change_look([&](Look& look) { change(look.transfer.points); });
}

void TransferEditor::mousePressEvent(QMouseEvent* event) {
    dragged_level_ = event->button() == Qt::LeftButton ? level_near(event->position()) : nullptr;
    if (dragged_level_ != nullptr) return;
    active_ = point_near(event->position());
    if (event->button() == Qt::RightButton) {
        if (!active_ || function_.points.size() <= 2) return;
        const auto index = static_cast<std::ptrdiff_t>(*active_);
        active_.reset();
        state_.point.reset();
        change_points([&](auto& points) { points.erase(points.begin() + index); });
        return;
    }
    is_dragging_ = true;
    state_.point = active_;
    state_.region.reset();
    update();
    if (active_) return state_.selection_changed();
    change_points([&](auto& points) {
        const TransferPoint point = point_at(event->position());
        const auto added =
            points.insert(std::ranges::upper_bound(points, point.value, {}, &TransferPoint::value), point);
        state_.point = active_ = added - points.begin();
    });
}

void TransferEditor::mouseMoveEvent(QMouseEvent* event) {
    if (const StackEntry* entry = session_.project.current().selected();
        entry != nullptr && dragged_level_ != nullptr) {
        // Another step may have been selected by a key meanwhile.
        if (std::ranges::count(levels_, dragged_level_, &Level::parameter) == 0) return;
        session_.stack.set_value(entry->id, dragged_level_->name, axis().value_at(event->position().x()));
        return;
    }
    if (!is_dragging_ || !active_) {
        setCursor(level_near(event->position()) != nullptr ? Qt::SizeHorCursor : Qt::ArrowCursor);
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
    dragged_level_ = nullptr;
    session_.project.end_gesture();
}

void TransferEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    const auto index = point_near(event->position());
    if (!index || event->button() != Qt::LeftButton) return;
    ask_for_colour(this, function_.points[*index].colour, [this, index = *index](const Colour& colour) {
        change_points([&](auto& points) {
            if (index < points.size()) points[index].colour = colour;
        });
    });
}

void TransferEditor::wheelEvent(QWheelEvent* event) {
    state_.turn_wheel(*event, plot());
    update();
}

void TransferEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paint_well(painter, rect());
    if (histogram_.counts.empty()) return;
    paint_histogram(painter);
    paint_function(painter);
    axis().paint_scale(painter);
    paint_levels(painter);
    paint_points(painter);
}

void TransferEditor::paint_levels(QPainter& painter) const {
    const QColor colour(255, 110, 200);
    if (const auto undecided = undecided_values(session_); undecided && !levels_.empty()) {
        painter.fillRect(
            QRectF(QPointF(x_of(undecided->low), plot().top()), QPointF(x_of(undecided->high), plot().bottom())),
            QColor(255, 110, 200, 36));
    }
    for (const Level& level : levels_) {
        const std::string caption =
            fmt::format("{} {:.6g}{}", level.parameter->name, level.value, level.is_given ? "" : ", found");
        axis().paint_handle(painter, level.value, QString::fromStdString(caption), colour, &level == &levels_.front());
    }
}

const Parameter* TransferEditor::level_near(const QPointF& position) const {
    const auto distance = [&](const Level& level) { return std::abs(x_of(level.value) - position.x()); };
    const auto nearest = std::ranges::min_element(levels_, {}, distance);
    return nearest != levels_.end() && distance(*nearest) <= handle_radius && !point_near(position) ? nearest->parameter
                                                                                                    : nullptr;
}

void TransferEditor::paint_histogram(QPainter& painter) const {
    const std::vector<double>& counts = histogram_.counts;
    const auto paint = [&](const QColor& colour, const std::function<double(double)>& height) {
        QPolygonF outline;
        outline << plot().bottomLeft();
        for (std::size_t bin = 0; bin < counts.size(); ++bin) {
            const double y = plot().bottom() - std::min(height(counts[bin]), 1.0) * plot().height();
            outline << QPointF(x_of(histogram_.edge(bin)), y) << QPointF(x_of(histogram_.edge(bin + 1)), y);
        }
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawPolygon(outline << plot().bottomRight());
    };
    // The logarithm shows rare values, but flattens the peaks. The linear histogram over it cuts off lone spikes.
    const double tallest = std::max(std::ranges::max(counts), 1.0);
    paint(theme::line.darker(130), [&](double count) { return std::log1p(count) / std::log1p(tallest); });
    std::vector<double> sorted = counts;
    std::ranges::sort(sorted, std::greater());
    const double peak = std::clamp(1.2 * sorted[sorted.size() / 100], tallest / 100, tallest);
    paint(theme::line.lighter(150), [&](double count) { return 0.9 * count / peak; });
}

void TransferEditor::paint_function(QPainter& painter) const {
    QPolygonF curve;
    QLinearGradient colours(plot().bottomLeft(), plot().bottomRight());
    const int steps = qRound(plot().width());
    for (int step = 0; step <= steps; ++step) {
        const double across = static_cast<double>(step) / steps;
        const TransferPoint point = function_.at(axis().range.at(across));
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

void TransferEditor::paint_points(QPainter& painter) const {
    for (std::size_t i = 0; i < function_.points.size(); ++i) {
        const TransferPoint& point = function_.points[i];
        painter.setPen(QPen(i == active_ || i == state_.point ? theme::accent : theme::well, 2));
        painter.setBrush(to_qt(point.colour));
        painter.drawEllipse(position_of(point), handle_radius, handle_radius);
        if (i != active_) continue;
        painter.setPen(theme::text);
        painter.drawText(plot(), Qt::AlignRight | Qt::AlignVCenter,
                         QString("value %1, opacity %2%").arg(point.value).arg(100 * point.opacity, 0, 'f', 1));
    }
}

}  // namespace voxwright
