#pragma once

#include <QImage>
#include <QWidget>

#include "app/session/session.hpp"
#include "app/window/editors/editor_state.hpp"

namespace voxwright {

/// The regions of the transfer function, over a histogram of value and gradient. In it, a boundary between two
/// materials is an arch.
class RegionEditor : public QWidget {
public:
    RegionEditor(Session& session, EditorState& state);

    [[nodiscard]] QPointF position_of(double value, double gradient) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    /// The edges of `from` that follow the mouse.
    struct Drag {
        QPointF start;
        QRectF from;
        Qt::Edges edges;
    };

    [[nodiscard]] PlotAxis axis() const;
    [[nodiscard]] QRectF box_of(const TransferRegion& region) const;
    [[nodiscard]] std::optional<std::size_t> region_at(const QPointF& position) const;
    void refresh();
    void count_samples();

    Session& session_;
    EditorState& state_;
    std::shared_ptr<const GradientSamples> samples_;
    std::vector<TransferRegion> regions_;
    double steepest_ = 1;
    QImage counts_;
    std::optional<ValueRange> counted_;
    std::optional<Drag> drag_;
};

}  // namespace voxwright
