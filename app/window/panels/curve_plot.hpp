#pragma once

#include <optional>

#include <QWidget>

#include "app/engine/readings.hpp"

namespace voxwright {

/// Values along a line or over time. Layers have different units, so each curve has its own range, which its key tells.
class CurvePlot : public QWidget {
public:
    CurvePlot();

    void display(std::optional<Curves> curves);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    std::optional<Curves> curves_;
    std::optional<double> pointer_;
};

}  // namespace voxwright
