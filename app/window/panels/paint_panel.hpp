#pragma once

#include <QFormLayout>

#include "app/window/panels/class_list.hpp"
#include "app/window/widgets/value_slider.hpp"

namespace voxwright {

/// The brush, its classes, and how labels are shown.
class PaintPanel : public QWidget {
public:
    PaintPanel(Session& session, Tools& tools);

private:
    QLayout* make_mode_buttons();
    QLayout* make_class_buttons();
    QLayout* make_sliders();
    QLayout* make_ticks();
    /// In the grid's unit, from a number that may have its own.
    [[nodiscard]] std::optional<double> radius_in(std::string_view text) const;
    void show_what_is_needed();
    void set_radius(double radius);
    [[nodiscard]] double voxel_size() const;
    void refresh();

    Session& session_;
    Tools& tools_;
    ClassList* classes_;
    QFormLayout* sliders_ = nullptr;
    ValueSlider* radius_ = nullptr;
    /// The volume's longest side when the brush got its default size. Another length resets the brush.
    double sized_for_ = -1;
};

}  // namespace voxwright
