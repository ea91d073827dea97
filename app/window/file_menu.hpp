#pragma once

#include <QMainWindow>

#include "app/session/session.hpp"

namespace voxwright {

class Autosave;

/// The File menu and its dialogs. Every way of opening or leaving a volume goes through it, so that it can ask about
/// unsaved work.
class FileMenu : public QObject {
public:
    /// For the exports that have a tab of their own.
    struct Tabs {
        std::function<void()> show_particles;
        std::function<void()> show_animation;
    };

    /// It becomes a child of `window`. `autosave` may be null.
    FileMenu(Session& session, QMainWindow& window, QToolBar& bar, const Autosave* autosave, bool allows_outside,
             const Tabs& tabs);

    /// The actions that open a file, a folder and the sample.
    [[nodiscard]] const QList<QAction*>& openers() const { return openers_; }
    void open(const Path& path, OpenOptions options = {});
    /// Asks first if work would be lost.
    void leave_volume(const std::function<void()>& proceed);

private:
    void add_open_actions(QMenu& menu, QToolBar& bar);
    void add_import_actions(QMenu& menu);
    void add_export_actions(QMenu& menu, const Tabs& tabs);
    void list_recent_files(QMenu& menu);

    void save_scene(bool asks_for_name);
    void ask_about_changed_scene(const Path& scene);
    void ask_for_lost_volume(const LostVolume& lost);
    /// Goes on at once, unless the selected step leaves out hand edits.
    void ask_about_edits(const std::function<void()>& proceed);
    void export_result();
    void export_surfaces();
    void export_strokes();

    Session& session_;
    QMainWindow* window_;
    const Autosave* autosave_;
    bool allows_outside_;
    QList<QAction*> openers_;
    /// What waits for the scene to be saved.
    std::function<void()> after_saving_;
    Subscription on_volume_lost_, on_save_conflicted_;
};

}  // namespace voxwright
