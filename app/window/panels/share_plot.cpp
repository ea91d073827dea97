#include "app/window/panels/share_plot.hpp"

#include <cmath>
#include <span>
#include <utility>

#include <QPainterPath>

#include "app/window/editors/plot_axis.hpp"
#include "app/window/panels/particle_rows.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

SharePlot::SharePlot(const char* name, QString otherwise) : otherwise_(std::move(otherwise)) {
    setObjectName(name);
    setMinimumSize(200, 90);
}

void SharePlot::display(std::shared_ptr<const Table> table, const TableUnit& unit, std::vector<QColor> colours) {
    table_ = std::move(table);
    unit_ = unit;
    colours_ = std::move(colours);
    update();
}

void SharePlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paint_well(painter, rect());
    if (!table_ || table_->rows() == 0) {
        painter.setPen(theme::dim_text);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, otherwise_);
        return;
    }
    const Column& places = table_->columns.at(1);
    const std::span<const Column> curves = std::span(table_->columns).subspan(2);
    double tallest = 1e-6;
    for (const Column& curve : curves) {
        for (const double share : curve.values) tallest = std::fmax(tallest, share);
    }
    const double last = unit_.value(places, table_->rows() - 1);
    const PlotAxis axis{QRectF(rect()).adjusted(42, 20, -14, -24), {0, last > 0 ? last : 1}};
    axis.paint_scale(painter);
    axis.paint_heights(painter, {{0, 100 * tallest}, "%"}, Qt::AlignLeft, theme::dim_text);
    axis.paint_title(painter, title_of(places, unit_), Qt::AlignRight, theme::dim_text);
    painter.setBrush(Qt::NoBrush);
    for (std::size_t i = 0; i < curves.size(); ++i) {
        QPainterPath path;
        bool continues = false;
        for (std::size_t row = 0; row < table_->rows(); ++row) {
            const double share = curves[i].values[row];
            const bool joins = std::exchange(continues, std::isfinite(share));
            if (!continues) continue;
            const QPointF point(axis.x_of(unit_.value(places, row)),
                                axis.area.bottom() - share / tallest * axis.area.height());
            joins ? path.lineTo(point) : path.addEllipse(point, 1, 1);
            if (!joins) path.moveTo(point);
        }
        painter.setPen(QPen(colours_.at(i), 1.5));
        painter.drawPath(path);
    }
}

}  // namespace voxwright
