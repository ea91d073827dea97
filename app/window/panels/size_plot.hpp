#pragma once

#include <QWidget>

#include "app/session/session.hpp"
#include "app/window/editors/plot_axis.hpp"

namespace voxwright {

/// How the particles are distributed over the filter's column: bars by number, and a cumulative curve by volume. Its
/// two handles are the ends of the filter.
class SizePlot : public QWidget {
public:
    explicit SizePlot(Session& session);

    void display(const TableUnit& unit);
    /// In the unit on display.
    [[nodiscard]] PlotAxis axis() const { return {QRectF(rect()).adjusted(40, 20, -40, -24), range_}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    /// `column` may be null.
    void count(const Column* column);
    [[nodiscard]] ValueRange ends() const;

    Session& session_;
    std::shared_ptr<const Table> table_;
    ParticleStyle style_;
    /// From the grid's unit to the one on display.
    double factor_ = 1;
    QString title_;
    ValueRange range_;
    std::vector<double> numbers_;
    std::vector<double> volumes_;
    std::optional<bool> drags_high_end_;
};

}  // namespace voxwright
