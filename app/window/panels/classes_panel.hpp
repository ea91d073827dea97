#pragma once

#include <QLabel>
#include <QTableWidget>

#include "app/session/session.hpp"

namespace voxwright {

/// Each class's volume, mean, SD and accuracy, and the uncertainty. They are computed only while this is visible.
class ClassesPanel : public QWidget {
public:
    explicit ClassesPanel(Session& session);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void refresh();

    Session& session_;
    QTableWidget* table_;
    QLabel* features_;
    std::vector<QStringList> cells_;
};

}  // namespace voxwright
