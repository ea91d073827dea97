#pragma once

#include <QMainWindow>

#include "app/session/session.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

class Autosave;
class FileMenu;
class StartPage;
class ViewportWidget;
class WorkspaceTabs;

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
    /// `session` must outlive the window.
    MainWindow(Session& session, const ConnectionOptions& options, const FirstFiles& files);
    ~MainWindow() override;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* make_views(ViewportWidget& viewport);
    QWidget* make_side_panel();
    void add_edit_actions(QToolBar& bar);
    void add_status_bar();
    void copy_command();

    Session& session_;
    Tools tools_;
    std::unique_ptr<Autosave> autosave_;
    FileMenu* file_menu_ = nullptr;
    StartPage* start_page_ = nullptr;
    WorkspaceTabs* tabs_ = nullptr;
    bool may_close_ = false;
};

}  // namespace voxwright
