#pragma once

#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QToolButton>

#include "app/window/panels/parameter_form.hpp"

namespace voxwright {

/// The stack of steps, and the controls of the one that is shown. Its first row is the original volume.
class StepsPanel : public QWidget {
public:
    explicit StepsPanel(Session& session);

private:
    QLayout* make_buttons();
    void follow_list();
    void refresh();
    void refresh_rows();
    void refresh_details();

    Session& session_;
    QListWidget* list_;
    QToolButton* up_ = nullptr;
    QToolButton* down_ = nullptr;
    QToolButton* remove_ = nullptr;
    QLabel* summary_;
    QLabel* findings_;
    QPushButton* pin_;
    QVBoxLayout* form_place_;
    ParameterForm* form_ = nullptr;
    QLabel* notes_;
    QIcon warning_;
    bool is_refreshing_ = false;
};

}  // namespace voxwright
