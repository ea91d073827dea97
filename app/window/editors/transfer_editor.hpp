#pragma once

#include <QWidget>

#include "app/session/selection.hpp"
#include "app/session/session.hpp"
#include "app/window/editors/editor_state.hpp"
#include "app/window/editors/plot_axis.hpp"

namespace voxwright {

/// The transfer function over the histogram. Its points are dragged, added by a click, and removed by a right click.
/// The levels of the selected step are handles on it.
class TransferEditor : public QWidget {
public:
    TransferEditor(Session& session, EditorState& state);

    [[nodiscard]] QPointF position_of(const TransferPoint& point) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] QRectF plot() const;
    [[nodiscard]] double x_of(double value) const;
    [[nodiscard]] TransferPoint point_at(const QPointF& position) const;
    [[nodiscard]] std::optional<std::size_t> point_near(const QPointF& position) const;
    [[nodiscard]] PlotAxis axis() const { return {plot(), state_.shown(histogram_.range)}; }
    [[nodiscard]] const Parameter* level_near(const QPointF& position) const;
    void change_points(const std::function<void(std::vector<TransferPoint>&)>& change);
    void refresh();

    void paint_histogram(QPainter& painter) const;
    void paint_function(QPainter& painter) const;
    void paint_levels(QPainter& painter) const;
    void paint_points(QPainter& painter) const;

    Session& session_;
    EditorState& state_;
    Histogram histogram_;
    TransferFunction function_;
    /// The point under the mouse, or the one being dragged.
    std::optional<std::size_t> active_;
    bool is_dragging_ = false;
    std::vector<Level> levels_;
    const Parameter* dragged_level_ = nullptr;
};

}  // namespace voxwright
