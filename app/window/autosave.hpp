#pragma once

#include <QSettings>
#include <QTimer>
#include <QWidget>

#include "app/session/recovery.hpp"
#include "app/session/session.hpp"

namespace voxwright {

/// Stores the window's settings, the recent files, and a copy of unsaved work, which it offers to restore after a
/// crash.
class Autosave : public QObject {
public:
    Autosave(Session& session, QWidget& window, const Path& folder);

    void offer_rescue();
    [[nodiscard]] QSettings& settings() { return settings_; }
    [[nodiscard]] QStringList recent_files() const { return settings_.value("recent").toStringList(); }

private:
    void keep_copy();
    void note_recent();

    Session& session_;
    QWidget& window_;
    QSettings settings_;
    Recovery recovery_;
    QTimer timer_;
    std::optional<SceneContent> copied_;
    Path noted_;
    Subscription on_recovered_;
};

}  // namespace voxwright
