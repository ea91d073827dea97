#include "app/window/editors/region_editor.hpp"

#include <cmath>

#include <QMouseEvent>
#include <QPainter>

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

constexpr double edge_grab_distance = 6;
constexpr int value_bins = 384;
constexpr int gradient_bins = 112;

/// The top of the gradient axis. The steepest 0.1% are left out, since they would compress the rest of the plot.
double steepest_of(const GradientSamples& samples) {
    std::vector<float> gradients;
    for (const auto& [value, gradient] : samples) {
        if (gradient > 0) gradients.push_back(gradient);
    }
    if (gradients.empty()) return 1;
    const auto high = gradients.end() - 1 - std::ssize(gradients) / 1000;
    std::ranges::nth_element(gradients, high);
    return 1.15 * *high;
}

}  // namespace

RegionEditor::RegionEditor(Session& session, EditorState& state) : session_(session), state_(state) {
    setObjectName("region_editor");
    setToolTip(
        "Value runs rightward, and gradient upward. Drag to add, move or size a region, double-click to colour it, "
        "right-click to remove it.");
    follow(this, {session.preview.diagnostics_changed, session.view.changed}, [this] { refresh(); });
}

void RegionEditor::refresh() {
    if (const auto& samples = session_.preview.diagnostics().gradients; samples != samples_) {
        samples_ = samples;
        steepest_ = samples ? steepest_of(*samples) : 1;
        counted_.reset();
        update();
    }
    if (std::exchange(regions_, session_.view.current().look.transfer.regions) != regions_) update();
}

PlotAxis RegionEditor::axis() const {
    const auto& intensity = session_.preview.outcome().layers.intensity;
    return {QRectF(rect()).adjusted(10, 9, -10, -24),
            state_.shown(intensity ? intensity->histogram.range : ValueRange{})};
}

QPointF RegionEditor::position_of(double value, double gradient) const {
    const auto [area, range] = axis();
    return {area.left() + range.fraction_of(value) * area.width(),
            area.bottom() - gradient / steepest_ * area.height()};
}

QRectF RegionEditor::box_of(const TransferRegion& region) const {
    return {position_of(region.values.low, region.gradients.high),
            position_of(region.values.high, region.gradients.low)};
}

std::optional<std::size_t> RegionEditor::region_at(const QPointF& position) const {
    for (std::size_t i = regions_.size(); i-- > 0;) {
        if ((box_of(regions_[i]) + (QMarginsF() + edge_grab_distance)).contains(position)) return i;
    }
    return std::nullopt;
}

void RegionEditor::mousePressEvent(QMouseEvent* event) {
    const QPointF place = event->position();
    const auto index = state_.region = region_at(place);
    if (event->button() == Qt::RightButton && index) {
        state_.region.reset();
        session_.view.change([&](View& view) {
            TransferFunction& transfer = view.look.transfer;
            transfer.regions.erase(transfer.regions.begin() + static_cast<std::ptrdiff_t>(*index));
            if (transfer.regions.empty() && transfer.has_regions_only()) transfer.set_regions_only(false);
        });
    } else if (index) {
        const QRectF box = box_of(regions_[*index]);
        Qt::Edges edges;
        for (const auto& [edge, distance] : {std::pair(Qt::LeftEdge, place.x() - box.left()),
                                             {Qt::RightEdge, box.right() - place.x()},
                                             {Qt::TopEdge, place.y() - box.top()},
                                             {Qt::BottomEdge, box.bottom() - place.y()}}) {
            edges.setFlag(edge, distance < edge_grab_distance);
        }
        drag_ = {place, box,
                 edges != Qt::Edges() ? edges : Qt::LeftEdge | Qt::RightEdge | Qt::TopEdge | Qt::BottomEdge};
    } else if (event->button() == Qt::LeftButton && samples_ && regions_.size() < TransferFunction::most_regions) {
        drag_ = {place, {place, place}, Qt::RightEdge | Qt::BottomEdge};
    }
    update();
    state_.selection_changed();
}

void RegionEditor::mouseMoveEvent(QMouseEvent* event) {
    if (!drag_) return;
    const auto [start, from, edges] = *drag_;
    const QPointF move = event->position() - start;
    const auto moved = [&, own = edges](Qt::Edge edge, double way) { return own.testFlag(edge) ? way : 0; };
    const QRectF box = from.adjusted(moved(Qt::LeftEdge, move.x()), moved(Qt::TopEdge, move.y()),
                                     moved(Qt::RightEdge, move.x()), moved(Qt::BottomEdge, move.y()))
                           .normalized();
    const PlotAxis plot = axis();
    const auto value_at = [&](double x) { return plot.range.at((x - plot.area.left()) / plot.area.width()); };
    const auto gradient_at = [&](double y) {
        return std::max(plot.area.bottom() - y, 0.0) / plot.area.height() * steepest_;
    };
    if (box.width() < 3 || box.height() < 3 || box.top() > plot.area.bottom() - 3) return;
    session_.view.change([&](View& view) {
        TransferFunction& transfer = view.look.transfer;
        if (state_.region.value_or(SIZE_MAX) >= transfer.regions.size()) {
            if (transfer.regions.empty() && transfer.gradient_points.empty()) transfer.set_regions_only(true);
            state_.region = transfer.regions.size();
            transfer.regions.push_back(
                {.colour = label_colour(static_cast<std::uint32_t>(transfer.regions.size()) + 2), .opacity = 0.3});
        }
        TransferRegion& region = transfer.regions.at(state_.region.value_or(0));
        region.values = {value_at(box.left()), value_at(box.right())};
        region.gradients = {gradient_at(box.bottom()), gradient_at(box.top())};
    });
}

void RegionEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
    drag_.reset();
    session_.project.end_gesture();
}

void RegionEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    const auto index = region_at(event->position());
    if (!index || event->button() != Qt::LeftButton) return;
    ask_for_colour(this, regions_[*index].colour, [this, index = *index](const Colour& colour) {
        session_.view.change([&](View& view) {
            if (index < view.look.transfer.regions.size()) view.look.transfer.regions[index].colour = colour;
        });
    });
}

void RegionEditor::wheelEvent(QWheelEvent* event) {
    state_.turn_wheel(*event, axis().area);
    update();
}

void RegionEditor::showEvent(QShowEvent* /*event*/) {
    session_.options.change_requested_outputs(
        [](RequestedOutputs& requested_outputs) { requested_outputs.gradients = true; });
}

void RegionEditor::hideEvent(QHideEvent* event) {
    if (!event->spontaneous())
        session_.options.change_requested_outputs(
            [](RequestedOutputs& requested_outputs) { requested_outputs.gradients = false; });
}

void RegionEditor::count_samples() {
    const ValueRange range = axis().range;
    if (std::exchange(counted_, range) == range) return;
    std::vector<int> counts(std::size_t{value_bins} * gradient_bins);
    double turn = 0;
    const bool is_whole =
        std::ranges::all_of(*samples_, [](const auto& sample) { return sample[0] == std::floor(sample[0]); });
    for (const auto& [value, gradient] : *samples_) {
        // Integer values are dithered, or the histogram would have empty columns.
        turn = std::fmod(turn + 0.618034, 1);
        const double x = range.fraction_of(is_whole ? value + turn - 0.5 : value) * value_bins;
        const double y = gradient / steepest_ * gradient_bins;
        if (x >= 0 && x < value_bins && y < gradient_bins)
            ++counts[static_cast<int>(x) + value_bins * static_cast<int>(y)];
    }
    const double fullest = std::log1p(std::max(std::ranges::max(counts) / 20, 10));
    counts_ = QImage(value_bins, gradient_bins, QImage::Format_ARGB32);
    for (int bin = 0; bin < value_bins * gradient_bins; ++bin) {
        counts_.setPixel(bin % value_bins, gradient_bins - 1 - bin / value_bins,
                         qRgba(215, 222, 235, qRound(255 * std::min(std::log1p(counts[bin]) / fullest, 1.0))));
    }
}

void RegionEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paint_well(painter, rect());
    if (!samples_) return;
    count_samples();
    const PlotAxis plot = axis();
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(plot.area, counts_);
    plot.paint_scale(painter);
    painter.drawText(plot.area, Qt::AlignLeft | Qt::AlignTop,
                     QString("Gradient %1 per %2")
                         .arg(steepest_ / shown_unit(session_).factor, 0, 'g', 4)
                         .arg(QString::fromStdString(shown_unit(session_).symbol())));
    painter.setClipRect(plot.area.adjusted(-2, -2, 2, 2));
    for (std::size_t i = 0; i < regions_.size(); ++i) {
        const QRectF box = box_of(regions_[i]);
        QLinearGradient fill(box.topLeft(), box.topRight());
        QColor colour = to_qt(regions_[i].colour);
        painter.setPen(QPen(colour, i == state_.region ? 2.5 : 1));
        for (const double place : {0.0, 0.5, 1.0}) {
            colour.setAlphaF(place == 0.5 ? static_cast<float>(0.2 + 0.6 * regions_[i].opacity) : 0);
            fill.setColorAt(place, colour);
        }
        painter.setBrush(fill);
        painter.drawRect(box);
    }
}

}  // namespace voxwright
