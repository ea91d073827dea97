#pragma once

#include <QTreeWidget>
#include <QWidget>

#include "app/session/session.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

/// The shapes to measure with, the list of measurements, and the plot of a profile or over time.
class MeasurementsPanel : public QWidget {
public:
    MeasurementsPanel(Session& session, Tools& tools);

private:
    QLayout* make_shapes();
    QLayout* make_buttons();
    void refresh_list();

    Session& session_;
    Tools& tools_;
    QTreeWidget* list_;
};

}  // namespace voxwright
