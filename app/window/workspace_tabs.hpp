#pragma once

#include <map>
#include <set>

#include <QTabWidget>

#include "app/session/session.hpp"
#include "app/window/tools.hpp"

class QMenu;
class QToolBar;

namespace voxwright {

class ViewportWidget;

/// The panels below the views. It offers only those of the present workspace, and brings up the one that a newly chosen
/// tool or step needs.
class WorkspaceTabs : public QTabWidget {
public:
    WorkspaceTabs(Session& session, Tools& tools, ViewportWidget& viewport);

    /// Adds the buttons and the keys that choose a workspace.
    void add_switches(QMenu& menu, QToolBar& bar);
    void show_particles() { bring_up(particles_); }
    void show_figure() { bring_up(figure_); }

private:
    QWidget* add(QWidget* panel, const QString& title, std::set<Workspace> workspaces);
    /// If the workspace lacks that tab, this goes to the first that has it.
    void bring_up(QWidget* tab);
    void enter(Workspace workspace);
    void follow_tool();
    void follow_steps();

    Session& session_;
    Tools& tools_;
    std::map<QWidget*, std::set<Workspace>> workspaces_of_;
    /// The tab with which each workspace opens.
    std::map<Workspace, QWidget*> last_tab_;
    QWidget* look_ = nullptr;
    QWidget* methods_ = nullptr;
    QWidget* layers_ = nullptr;
    QWidget* editor_ = nullptr;
    QWidget* particles_ = nullptr;
    QWidget* structure_ = nullptr;
    QWidget* measurements_ = nullptr;
    QWidget* figure_ = nullptr;
};

}  // namespace voxwright
