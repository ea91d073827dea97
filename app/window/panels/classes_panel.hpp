#pragma once

#include <QLabel>
#include <QTableWidget>

#include "app/session/document.hpp"

namespace voxwright {

/// What each class measures, how well it is learnt, and where to paint next. It is worked out only while this shows.
class ClassesPanel : public QWidget {
public:
    explicit ClassesPanel(Document& document);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void refresh();

    Document& document_;
    QTableWidget* table_;
    QLabel* features_;
    std::vector<QStringList> cells_;
};

}  // namespace voxwright
