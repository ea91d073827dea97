#pragma once

#include <QFrame>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>

#include "app/session/session.hpp"

namespace voxwright {

/// A popup that lists the steps, narrows them by what is typed, and adds the chosen one.
class StepChooser : public QFrame {
public:
    StepChooser(Session& session, QWidget* parent);

    void show_below(const QWidget& widget);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void search(const QString& text);
    void add(int row);

    Session& session_;
    QLineEdit* field_;
    QListWidget* list_;
    QLabel* summary_;
    /// For each row; null for a heading.
    std::vector<const Step*> steps_;
};

}  // namespace voxwright
