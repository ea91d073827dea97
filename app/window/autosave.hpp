#pragma once

#include <QSettings>
#include <QTimer>
#include <QWidget>

#include "app/session/document.hpp"
#include "app/session/recovery.hpp"

namespace voxwright {

/// What outlasts the window: its settings, the recent files, and a copy of unsaved work, which is offered back after a
/// crash.
class Autosave : public QObject {
public:
    Autosave(Document& document, QWidget& window, const Path& folder);

    void offer_rescue();
    [[nodiscard]] QSettings& settings() { return settings_; }
    [[nodiscard]] QStringList recent_files() const { return settings_.value("recent").toStringList(); }

private:
    void keep_copy();
    void note_recent();

    Document& document_;
    QWidget& window_;
    QSettings settings_;
    Recovery recovery_;
    QTimer timer_;
    std::optional<Substance> copied_;
    Path noted_;
};

}  // namespace voxwright
