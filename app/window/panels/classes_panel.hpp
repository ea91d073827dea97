#pragma once

#include <QLabel>
#include <QTableWidget>

#include "app/session/session.hpp"

namespace voxwright {

/// What each class measures, how well it is learnt, and where to paint next. It is worked out only while this shows.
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
