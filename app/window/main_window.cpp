#include "app/window/main_window.hpp"

#include <QClipboard>
#include <QDropEvent>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>
#include <QStatusBar>
#include <QToolBar>
#include <QToolButton>

#include "app/engine/catalogue.hpp"
#include "app/session/command_text.hpp"
#include "app/window/autosave.hpp"
#include "app/window/device_menu.hpp"
#include "app/window/dialogs/help.hpp"
#include "app/window/file_menu.hpp"
#include "app/window/panels/paint_panel.hpp"
#include "app/window/panels/start_page.hpp"
#include "app/window/panels/steps_panel.hpp"
#include "app/window/saved_layout.hpp"
#include "app/window/view_menu.hpp"
#include "app/window/viewport/viewport_widget.hpp"
#include "app/window/widgets/choices_bar.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/hand_tools.hpp"
#include "app/window/widgets/slice_bar.hpp"
#include "app/window/widgets/status_widgets.hpp"
#include "app/window/widgets/subvolume_bar.hpp"
#include "app/window/widgets/theme.hpp"
#include "app/window/widgets/time_bar.hpp"
#include "app/window/widgets/tool_row.hpp"
#include "app/window/workspace_tabs.hpp"

namespace voxwright {

namespace {

QSplitter* split(const char* name, Qt::Orientation orientation, QWidget* first, QWidget* second,
                 const QList<int>& sizes) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setStretchFactor(sizes[0] > sizes[1] ? 0 : 1, 1);
    splitter->setSizes(sizes);
    return splitter;
}

/// Dropping several files, such as the slices of a series, opens their folder.
std::optional<Path> dropped_path(const QMimeData& data) {
    const QList<QUrl> urls = data.urls();
    if (urls.empty() || !urls.front().isLocalFile()) return std::nullopt;
    const Path first = urls.front().toLocalFile().toStdString();
    return urls.size() > 1 ? first.parent_path() : first;
}

}  // namespace

MainWindow::MainWindow(Session& session, const ConnectionOptions& options, const FirstFiles& files)
    : session_(session) {
    if (!files.state_folder.empty()) autosave_ = std::make_unique<Autosave>(session, *this, files.state_folder);
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    resize((screen()->availableSize() * 0.8).expandedTo({1500, 940}).boundedTo(screen()->availableSize()));

    ConnectionOptions chosen = options;
    if (autosave_ && chosen.device.empty()) chosen.device = remembered_device(autosave_->settings());
    QLabel* device_warning = make_device_warning();
    auto* viewport = new ViewportWidget(session, tools_, chosen, [this, files, device_warning] {
        update_device_warning(*device_warning, session_);
        if (autosave_) autosave_->offer_rescue();
        if (!files.volume.empty()) file_menu_->open(files.volume);
        if (!files.recipe.empty()) session_.importer.open_recipe(files.recipe);
        if (!files.labels.empty()) session_.importer.open_labels(files.labels);
    });
    QToolBar& bar = *addToolBar("Main");
    bar.setMovable(false);
    bar.findChild<QToolButton*>()->setToolTip("The buttons that do not fit");
    bar.setIconSize({18, 18});
    bar.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    file_menu_ = new FileMenu(
        session, *this, bar, autosave_.get(), files.allows_outside,
        {.show_particles = [this] { tabs_->show_particles(); }, .show_animation = [this] { tabs_->show_figure(); }});
    add_edit_actions(bar);
    tabs_ = new WorkspaceTabs(session, tools_, *viewport);
    QMenu& view_menu = *menuBar()->addMenu("&View");
    bar.addSeparator();
    tabs_->add_switches(*view_menu.addMenu("&Workspace"), bar);
    add_view_actions(view_menu, bar, session, tools_);
    add_help_menu(*this);
    add_status_bar();
    statusBar()->addPermanentWidget(device_warning);
    device_warning->hide();
    QWidget* side = make_side_panel();
    setCentralWidget(split("side_split", Qt::Horizontal, side,
                           split("tabs_split", Qt::Vertical, make_views(*viewport), tabs_, {670, 230}), {310, 1190}));
    if (autosave_) restore_layout(autosave_->settings(), *this, tools_, session_.view);

    follow(this, {session.scan.changed}, [this, side, &bar] {
        for (QWidget* part : std::initializer_list<QWidget*>{side, tabs_, &bar})
            part->setVisible(session_.scan.is_open());
    });
    follow(this, {session.scene.changed}, [this] {
        // Qt would read "[*]" as a placeholder, unless it is doubled.
        const Path& path = session_.scene.path().empty() ? session_.scan.path() : session_.scene.path();
        const QString name = QString::fromStdString(name_of_source(path)).replace("[*]", "[*][*]");
        setWindowTitle(session_.scan.is_open()
                           ? name + (session_.scene.has_unsaved_work() ? "* – Voxwright" : " – Voxwright")
                           : "Voxwright");
    });
    refresh_followers(*this);
}

MainWindow::~MainWindow() {
    if (autosave_) save_layout(autosave_->settings(), *this, tools_, session_.view);
    // The viewport disconnects the session. The panels go next, while `tools_` still exists.
    delete findChild<QWidget*>("viewport");
    delete centralWidget();
}

QWidget* MainWindow::make_views(ViewportWidget& viewport) {
    start_page_ = new StartPage(session_, file_menu_->openers(), autosave_ ? autosave_->recent_files() : QStringList(),
                                [this](const Path& path) { file_menu_->open(path); });
    // The viewport stays beneath the page, since it makes the context that everything waits for.
    auto* pile = new QGridLayout;
    pile->addWidget(&viewport, 0, 0);
    pile->addWidget(start_page_, 0, 0);
    // Over the views, so that a message does not shift them.
    pile->addWidget(make_banner(session_.notices), 0, 0, Qt::AlignBottom);
    auto* views = new QWidget;
    auto* column = new QVBoxLayout(views);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);

    column->addWidget(make_choices_bar(
        session_, [this](const OpenOptions& options) { file_menu_->open(session_.scan.path(), options); }));
    column->addWidget(make_subvolume_bar(
        session_, [this](const std::function<void()>& proceed) { file_menu_->leave_volume(proceed); }));
    column->addWidget(make_slice_bar(session_));
    column->addLayout(pile, 1);
    column->addWidget(new TimeBar(session_));
    return views;
}

QWidget* MainWindow::make_side_panel() {
    auto* panels = new QWidget;
    auto* column = new QVBoxLayout(panels);
    column->setContentsMargins(12, 12, 12, 6);
    column->addWidget(new StepsPanel(session_), 1);
    column->addSpacing(12);
    column->addWidget(new PaintPanel(session_, tools_));
    auto* scroller = new QScrollArea;
    scroller->setWidget(panels);
    scroller->setWidgetResizable(true);
    scroller->setMinimumWidth(300);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // The tools stay in one place, whatever comes and goes above them.
    auto* side = new QWidget;
    auto* both = new QVBoxLayout(side);
    both->setContentsMargins(0, 0, 0, 0);
    both->setSpacing(0);
    both->addWidget(scroller, 1);
    both->addWidget(make_tool_row(tools_));
    return side;
}

void MainWindow::add_edit_actions(QToolBar& bar) {
    QMenu& menu = *menuBar()->addMenu("&Edit");
    QAction* undo = menu.addAction(icon(Symbol::undo), "&Undo", QKeySequence::Undo, [this] {
        // It may tell of what is being undone.
        session_.notices.clear();
        session_.project.undo();
    });
    QAction* redo = menu.addAction(icon(Symbol::redo), "&Redo", [this] { session_.project.redo(); });
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    menu.addSeparator();
    enable_while(menu.addAction("&Copy as command", QKeySequence("Ctrl+Shift+C"), [this] { copy_command(); }),
                 {session_.scan.changed}, [this] { return session_.scan.is_open(); });
    if (autosave_) add_device_menu(menu, session_, autosave_->settings());
    undo->setToolTip(
        "Undo the last change of steps, strokes, edits, layers, measurements, transfer function or keyframes (Ctrl+Z)");
    redo->setToolTip("Redo (Ctrl+Shift+Z)");
    undo->setObjectName("undo");
    redo->setObjectName("redo");
    enable_while(undo, {session_.project.changed}, [this] { return session_.project.history().can_undo(); });
    enable_while(redo, {session_.project.changed}, [this] { return session_.project.history().can_redo(); });
    bar.addSeparator();
    bar.addActions({undo, redo});
    for (QAction* action : {undo, redo})
        qobject_cast<QToolButton*>(bar.widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonIconOnly);
}

void MainWindow::add_status_bar() {
    QLabel* hint = plain_label("hint");
    hint->setWordWrap(false);
    hint->setIndent(10);
    hint->setMinimumHeight(26);
    hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(hint, 1);
    statusBar()->addPermanentWidget(make_activity_bar(session_.scheduler));
    follow(hint, {session_.scan.changed, session_.scheduler.activity_changed, tools_.changed}, [this, hint] {
        // A task's progress bar needs the room.
        const auto activity = session_.scheduler.activity();
        if (!session_.scan.is_open() || (activity && activity->can_cancel())) return hint->clear();
        constexpr std::array uses{"", "Drag to paint.", "Drag to erase.", "Drag to measure."};
        if (tools_.tool == Tool::move_layer)
            return hint->setText("Slices: drag to shift the layer, Shift+drag to turn it about the crosshair.");
        if (tools_.edits())
            return hint->setText(use_of(tools_.tool) + "      Escape cancels.      3D: right-drag to orbit.");
        const QString use = uses.at(static_cast<std::size_t>(tools_.tool));
        hint->setText(
            (tools_.tool == Tool::crosshair
                 ? "3D: drag to orbit, right-drag to pan, wheel to zoom.      Slices: click to move the crosshair"
                 : use + "      3D: right-drag to orbit.      Slices: Shift+click for the crosshair") +
            QString(", wheel to scroll, Ctrl+wheel to zoom, Ctrl+drag to pan, right-drag for window/level."));
    });
}

void MainWindow::copy_command() {
    if (session_.scan.whole() != nullptr && !session_.project.current().strokes.empty())
        return session_.notices.warn("Strokes on a part of a scan fit no command; export the model for other scans.");
    const Project& project = session_.project.current();
    for (const ProjectLayer& layer : project.layers_taken_by(project.recipe())) {
        if (layer.motion != no_motion)
            return session_.notices.warn(
                "A layer that was moved fits no command; save the scene, which commands take as their input.");
    }
    if (!project.strokes.empty() && project.time != project.painted_time)
        return session_.notices.warn(
            "Strokes on another time point fit no command; save the scene, which commands take as their input.");
    const std::string command =
        command_text(project, session_.scan.path(), session_.scan.source().at_time(project.time).options,
                     session_.exporter.strokes_path());
    QGuiApplication::clipboard()->setText(QString::fromStdString(command));
    std::string start = session_.exporter.has_unsaved_strokes() ? "Copied, but export the strokes first: " : "Copied: ";
    if (holds_hand_edits(session_.project.current().recipe()))
        start = "Copied without the hand edits, which only a scene holds: ";
    session_.notices.inform(start + command);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!dropped_path(*event->mimeData())) return;
    // A move would let the file manager delete the scan.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    start_page_->highlight(true);
}

void MainWindow::dragLeaveEvent(QDragLeaveEvent* /*event*/) {
    start_page_->highlight(false);
}

void MainWindow::dropEvent(QDropEvent* event) {
    start_page_->highlight(false);
    if (const auto path = dropped_path(*event->mimeData())) file_menu_->open(*path);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (may_close_ || !(session_.scene.has_unsaved_work() || session_.long_runs.is_busy())) return;
    event->ignore();
    const auto leave = [this] {
        file_menu_->leave_volume([this] {
            may_close_ = true;
            close();
        });
    };
    if (!session_.long_runs.is_busy()) return leave();
    auto* question = new QMessageBox(QMessageBox::Warning, "Voxwright", "A run has not ended, and would be lost.",
                                     QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question->addButton("Close anyway", QMessageBox::DestructiveRole), &QPushButton::clicked, this, leave,
            Qt::QueuedConnection);
    question->open();
}

}  // namespace voxwright
