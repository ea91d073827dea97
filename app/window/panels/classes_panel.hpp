#pragma once

#include <QLabel>
#include <QTableWidget>

#include "app/session/session.hpp"

namespace voxwright {

/// The table of segments, and the classifier's features and uncertainty. They are computed only while this is visible.
class ClassesPanel : public QWidget {
public:
    explicit ClassesPanel(Session& session);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* make_table_options();
    void refresh();

    Session& session_;
    QTableWidget* table_;
    QLabel* features_;
    QWidget* ranking_;
    QLabel* failure_;
    QLabel* guidance_;
    std::vector<QStringList> cells_;
};

}  // namespace voxwright
