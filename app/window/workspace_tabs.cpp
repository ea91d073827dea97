#include "app/window/workspace_tabs.hpp"

#include <QMenu>
#include <QScrollArea>
#include <QToolBar>

#include "app/engine/project/edited_step.hpp"
#include "app/window/panels/animation_panel.hpp"
#include "app/window/panels/classes_panel.hpp"
#include "app/window/panels/edit_panel.hpp"
#include "app/window/panels/layers_panel.hpp"
#include "app/window/panels/look_panel.hpp"
#include "app/window/panels/measurements_panel.hpp"
#include "app/window/panels/particle_panel.hpp"
#include "app/window/panels/step_palette.hpp"
#include "app/window/panels/structure_panel.hpp"
#include "app/window/panels/view_panel.hpp"
#include "app/window/viewport/viewport_widget.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "filters/morphometry/morphometry.hpp"

namespace voxwright {

WorkspaceTabs::WorkspaceTabs(Session& session, Tools& tools, ViewportWidget& viewport)
    : session_(session), tools_(tools) {
    using enum Workspace;
    setObjectName("tabs");
    setDocumentMode(true);
    QWidget* filters = add(make_step_palette(session, {"Convolution", "Morphology", "Volume"}), "Filters", {filter});
    methods_ = add(make_step_palette(session, {"Segmentation", "Structure"}), "Methods", {segment});
    editor_ = add(new EditPanel(session, tools, *this), "Segment editor", {segment});
    QWidget* segments = add(new ClassesPanel(session), "Segments", {segment, measure});
    particles_ = add(new ParticlePanel(session, tools), "Particles", {measure});
    structure_ = add(new StructurePanel(session), "Structure", {measure});
    measurements_ = add(new MeasurementsPanel(session, tools), "Rulers and regions", {measure});
    figure_ = add(new AnimationPanel(session, tools), "Figure and movie", {figure});
    look_ =
        add(new LookPanel(session, [&viewport](const View& own, int side) { return viewport.thumbnail(own, side); }),
            "Transfer function", {view, filter, segment, figure});
    layers_ = add(new LayersPanel(session, tools), "Layers", {view, figure});
    add(make_view_panel(session, tools), "3D view", {view, figure});
    last_tab_ = {{view, look_}, {filter, filters}, {segment, methods_}, {measure, segments}, {figure, figure_}};
    setCurrentWidget(look_);
    enter(view);
    follow_tool();
    follow_steps();
}

// Each scrolls where it lacks room, so that choosing a tab never resizes the views.
QWidget* WorkspaceTabs::add(QWidget* panel, const QString& title, std::set<Workspace> workspaces) {
    auto* scroller = new QScrollArea;
    scroller->setWidget(panel);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    addTab(scroller, title);
    workspaces_of_[scroller] = std::move(workspaces);
    return scroller;
}

void WorkspaceTabs::add_switches(QMenu& menu, QToolBar& bar) {
    const std::array<Caption, 5> captions{
        {{"view_workspace", "View", "Look at the scan, and add or register other scans"},
         {"filter_workspace", "Filter", "Denoise, enhance, crop and resample"},
         {"segment_workspace", "Segment", "Threshold, train a classifier, or draw by hand"},
         {"measure_workspace", "Measure", "Volumes, particles, pores, bone and lengths"},
         {"figure_workspace", "Figure", "Export pictures and movies"}}};
    for (int index = 0; const Caption& caption : captions) {
        const auto workspace = Workspace(index++);
        QAction* action = menu.addAction(caption.title, Qt::ALT | Qt::Key(Qt::Key_0 + index), [this, workspace] {
            // A tool must not stay in use once its controls are gone.
            if (workspace != tools_.workspace) tools_.tool = Tool::crosshair;
            session_.notices.clear();
            enter(workspace);
        });
        action->setCheckable(true);
        action->setToolTip(QString("%1 (Alt+%2)").arg(caption.tip).arg(index));
        follow(action, {tools_.changed}, [=, this] { action->setChecked(tools_.workspace == workspace); });
        bar.addAction(action);
        bar.widgetForAction(action)->setObjectName(caption.name);
        bar.widgetForAction(action)->setProperty("role", "workspace");
    }
}

void WorkspaceTabs::bring_up(QWidget* tab) {
    const std::set<Workspace>& homes = workspaces_of_.at(tab);
    if (homes.contains(tools_.workspace)) return setCurrentWidget(tab);
    last_tab_[*homes.begin()] = tab;
    enter(*homes.begin());
}

void WorkspaceTabs::enter(Workspace workspace) {
    last_tab_[std::exchange(tools_.workspace, workspace)] = currentWidget();
    // The new tab comes first, or Qt would pass through others, which start work when they are shown.
    QWidget* next = last_tab_.at(workspace);
    setTabVisible(indexOf(next), true);
    setCurrentWidget(next);
    for (const auto& [tab, homes] : workspaces_of_) setTabVisible(indexOf(tab), homes.contains(workspace));
    tools_.changed();
}

void WorkspaceTabs::follow_tool() {
    follow(this, {tools_.changed}, [this, last = Tool::crosshair]() mutable {
        if (std::exchange(last, tools_.tool) == tools_.tool) return;
        if (tools_.tool == Tool::measure) return bring_up(measurements_);
        // Among particles, their table matters more.
        if (currentWidget() == particles_) return;
        if (tools_.edits()) return bring_up(editor_);
        if (tools_.paints() && tools_.workspace != Workspace::segment) enter(Workspace::segment);
    });
}

void WorkspaceTabs::follow_steps() {
    const auto bring_up_when = [this](QWidget* tab, const std::function<bool(const Project&)>& condition) {
        follow(tab, {session_.project.changed}, [this, tab, condition, held = false]() mutable {
            if (!std::exchange(held, condition(session_.project.current())) && held) bring_up(tab);
        });
    };
    // A step that gives a table shows nothing new in the views.
    const auto shows_table = [](const Project& project, bool of_phases) {
        return project.shown_type() == DataType::table && measures_phases(project.recipe().back().step()) == of_phases;
    };
    bring_up_when(particles_, [=](const Project& project) { return shows_table(project, false); });
    bring_up_when(structure_, [=](const Project& project) { return shows_table(project, true); });
    bring_up_when(layers_, [](const Project& project) { return !project.layers.empty(); });
    // In the other workspaces, the user is at something else than editing.
    bring_up_when(editor_, [this](const Project& project) {
        return shown_edit_step(project) && tools_.workspace <= Workspace::segment;
    });
    follow(this, {session_.project.changed}, [this, had_strokes = false]() mutable {
        if (std::exchange(had_strokes, !session_.project.current().strokes.empty()) || !had_strokes) return;
        if (tools_.workspace < Workspace::segment) enter(Workspace::segment);
    });
    // A new threshold has handles on the histogram.
    follow(look_, {session_.project.changed}, [this, steps = std::size_t{0}]() mutable {
        const Project& project = session_.project.current();
        if (std::exchange(steps, project.stack.size()) >= project.stack.size() || project.selected() == nullptr) return;
        const auto is_level = [](const Parameter& own) { return std::holds_alternative<LevelType>(own.type); };
        if (currentWidget() == methods_ &&
            std::ranges::any_of(project.selected()->invocation.step().parameters, is_level))
            bring_up(look_);
    });
}

}  // namespace voxwright
