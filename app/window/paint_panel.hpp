#pragma once

#include <QActionGroup>
#include <QListWidget>
#include <QPushButton>

#include "app/document/document.hpp"
#include "app/window/tools.hpp"
#include "app/window/value_slider.hpp"

namespace voxwright {

/// The brush, its classes, and how labels are shown.
class PaintPanel : public QWidget {
public:
    PaintPanel(Document& document, Tools& tools);

private:
    QLayout* make_tool_buttons();
    QLayout* make_class_buttons();
    QLayout* make_sliders();
    ValueSlider* make_percentage(const QString& name, double View::*member);
    void add_class();
    void choose(Tool tool);
    void set_radius(double radius);
    [[nodiscard]] double voxel_size() const;
    void refresh();

    Document& document_;
    Tools& tools_;
    QActionGroup* tool_actions_;
    QListWidget* classes_;
    QPushButton* add_ = nullptr;
    QPushButton* clear_ = nullptr;
    ValueSlider* radius_ = nullptr;
    ValueSlider* label_opacity_ = nullptr;
    ValueSlider* scan_opacity_ = nullptr;
    /// The brush is sized anew whenever the volume's longest side is no longer this.
    double sized_for_ = -1;
};

}  // namespace voxwright
