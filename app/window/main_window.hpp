#pragma once

#include <QMainWindow>
#include <QTabWidget>

#include "app/session/document.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

class Autosave;
class StartPage;
class ViewportWidget;

/// They are opened once a device is ready, unless empty.
struct FirstFiles {
    Path volume;
    Path recipe;
    Path labels;
    bool allows_outside = false;
    /// Where recent files and the copy of unsaved work are kept; if it is empty, nowhere.
    Path state_folder;
};

class MainWindow : public QMainWindow {
public:
    /// `document` must outlive the window.
    MainWindow(Document& document, const ConnectionOptions& options, const FirstFiles& files);
    ~MainWindow() override;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* make_views(ViewportWidget& viewport);
    QWidget* make_side_panel();
    QWidget* make_tabs(ViewportWidget& viewport);
    void add_job_actions(QToolBar& bar);
    void add_file_actions(QToolBar& bar);
    void add_import_actions(QMenu& menu);
    void add_export_actions(QMenu& menu);
    void add_edit_actions(QToolBar& bar);
    void add_view_actions(QToolBar& bar);
    void add_status_bar();
    /// Keeps `action` enabled for just as long as `condition` holds.
    void enable_while(QAction* action, const std::function<bool()>& condition);

    void add_open_actions(QMenu& menu, QToolBar& bar);
    void list_recent_files(QMenu& menu);

    void open(const Path& path, OpenOptions options = {});
    void save_scene(bool asks_for_name);
    void ask_about_changed_scene(const Path& scene);
    void ask_for_lost_volume(const LostVolume& lost);
    /// Asks first if work would be lost.
    void leave_volume(const std::function<void()>& proceed);
    void export_result();
    void export_surfaces();
    void export_strokes();
    void copy_command();

    Document& document_;
    Tools tools_;
    bool allows_outside_;
    std::unique_ptr<Autosave> autosave_;
    /// What waits for the scene to be saved.
    std::function<void()> after_saving_;
    QList<QAction*> openers_;
    StartPage* start_page_ = nullptr;
    QTabWidget* tabs_ = nullptr;
    QWidget* particles_ = nullptr;
    QWidget* animation_ = nullptr;
    bool may_close_ = false;
};

}  // namespace voxwright
