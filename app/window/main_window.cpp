#include "app/window/main_window.hpp"

#include <QActionGroup>
#include <QClipboard>
#include <QDropEvent>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>
#include <QStatusBar>
#include <QToolBar>

#include "app/document/command_text.hpp"
#include "app/window/file_dialog.hpp"
#include "app/window/look_panel.hpp"
#include "app/window/paint_panel.hpp"
#include "app/window/particle_panel.hpp"
#include "app/window/status_widgets.hpp"
#include "app/window/steps_panel.hpp"
#include "app/window/theme.hpp"
#include "app/window/viewport_widget.hpp"

namespace voxwright {

namespace {

QSplitter* split(Qt::Orientation orientation, QWidget* first, QWidget* second, const QList<int>& sizes) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setStretchFactor(sizes[0] > sizes[1] ? 0 : 1, 1);
    splitter->setSizes(sizes);
    return splitter;
}

/// Several files of one folder, as the slices of a series are, stand for the folder.
std::optional<Path> dropped_path(const QMimeData& data) {
    const QList<QUrl> urls = data.urls();
    if (urls.empty() || !urls.front().isLocalFile()) return std::nullopt;
    const Path first = urls.front().toLocalFile().toStdString();
    return urls.size() > 1 ? first.parent_path() : first;
}

}  // namespace

MainWindow::MainWindow(Document& document, const ConnectionOptions& options, const Path& volume, const Path& recipe)
    : document_(document) {
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    resize(QSize(1500, 940).boundedTo(screen()->availableSize()));

    auto* viewport = new ViewportWidget(document, tools_, options, [this, volume, recipe] {
        if (!volume.empty()) document_.open(volume);
        if (!recipe.empty()) document_.open_recipe(recipe);
    });
    auto* views = new QWidget;
    auto* column = new QVBoxLayout(views);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(make_banner(document));
    column->addWidget(viewport, 1);
    setCentralWidget(
        split(Qt::Horizontal, make_side_panel(), split(Qt::Vertical, views, make_tabs(), {700, 190}), {310, 1190}));

    QToolBar& bar = *addToolBar("Main");
    bar.setMovable(false);
    bar.setIconSize({18, 18});
    bar.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    add_file_actions(bar);
    add_edit_actions(bar);
    add_job_actions(bar);
    add_view_actions(bar);
    add_status_bar();

    document.subscribe([this] {
        // Qt would read "[*]" as a placeholder, unless it is doubled.
        const QString name = QString::fromStdString(name_of_source(document_.path())).replace("[*]", "[*][*]");
        setWindowTitle(document_.is_open() ? name + " – Voxwright" : "Voxwright");
    });
    document.notify();
}

MainWindow::~MainWindow() {
    // The viewport disconnects the document, so no listener is called on a widget that has gone.
    delete findChild<QWidget*>("viewport");
}

QWidget* MainWindow::make_side_panel() {
    auto* panels = new QWidget;
    auto* column = new QVBoxLayout(panels);
    column->setContentsMargins(12, 12, 12, 10);
    column->addWidget(new StepsPanel(document_), 1);
    column->addSpacing(12);
    column->addWidget(new PaintPanel(document_, tools_));
    auto* scroller = new QScrollArea;
    scroller->setWidget(panels);
    scroller->setWidgetResizable(true);
    scroller->setMinimumWidth(300);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return scroller;
}

QWidget* MainWindow::make_tabs() {
    tabs_ = new QTabWidget;
    tabs_->setObjectName("tabs");
    tabs_->setDocumentMode(true);
    tabs_->addTab(new LookPanel(document_), "Transfer function");
    tabs_->addTab(particles_ = new ParticlePanel(document_), "Particles");
    // Each tab is as high as it needs, and not as the highest.
    const auto fit = [this] {
        for (int i = 0; i < tabs_->count(); ++i) {
            tabs_->widget(i)->setSizePolicy(QSizePolicy::Preferred,
                                            i == tabs_->currentIndex() ? QSizePolicy::Preferred : QSizePolicy::Ignored);
        }
        auto* splitter = qobject_cast<QSplitter*>(tabs_->parentWidget());
        const int wanted = tabs_->currentWidget() == particles_ ? 300 : 190;
        if (splitter != nullptr) splitter->setSizes({splitter->height() - wanted, wanted});
    };
    connect(tabs_, &QTabWidget::currentChanged, this, fit);
    fit();
    return tabs_;
}

void MainWindow::add_job_actions(QToolBar& bar) {
    QAction* find = bar.addAction("Find particles", [this] {
        document_.segment_by_recipe("particles");
        tabs_->setCurrentWidget(particles_);
    });
    bar.insertSeparator(find);
    find->setToolTip("Denoise, segment, fill holes, split, drop specks and particles at the border, and measure");
    bar.widgetForAction(find)->setObjectName("find_particles");
    enable_while(find, [this] { return document_.is_open(); });
}

void MainWindow::enable_while(QAction* action, const std::function<bool()>& condition) {
    document_.subscribe([action, condition] { action->setEnabled(condition()); });
}

void MainWindow::add_file_actions(QToolBar& bar) {
    QMenu& menu = *menuBar()->addMenu("&File");
    const auto on_chosen = [this](const Path& path) { open(path); };
    QAction* file = menu.addAction(icon(Symbol::file), "&Open file…", QKeySequence::Open, [this, on_chosen] {
        ask_for_file(this, "Open a volume", document_.path().parent_path(), "Volumes (*.nrrd *.nhdr *.dcm DICOMDIR)",
                     on_chosen);
    });
    QAction* folder = menu.addAction(
        icon(Symbol::folder), "Open &DICOM folder…", QKeySequence("Ctrl+Shift+O"),
        [this, on_chosen] { ask_for_folder(this, "Open a DICOM folder", document_.path().parent_path(), on_chosen); });
    menu.addSeparator();
    QAction* result = menu.addAction(icon(Symbol::save), "&Export result…", QKeySequence("Ctrl+E"), [this] {
        ask_where_to_save(this, "Export the selected step's result", beside(document_.path(), "_result.nrrd"),
                          [this](const Path& path) { document_.export_result(path); });
    });
    QAction* strokes = menu.addAction("Export &strokes…", [this] { export_strokes(); });
    menu.addSeparator();
    QAction* open_recipe = menu.addAction("Open &recipe…", [this] {
        ask_for_file(this, "Replace the stack by a recipe", document_.path().parent_path(), "Recipes (*.json)",
                     [this](const Path& path) { document_.open_recipe(path); });
    });
    QAction* save_recipe = menu.addAction("Sa&ve recipe…", QKeySequence::Save, [this] {
        ask_where_to_save(this, "Save the stack as a recipe", beside(document_.path(), "_recipe.json"),
                          [this](const Path& path) { document_.save_recipe(path); });
    });
    menu.addSeparator();
    menu.addAction("&Quit", QKeySequence("Ctrl+Q"), [this] { close(); });

    file->setObjectName("open_file");
    for (QAction* action : {result, open_recipe, save_recipe})
        enable_while(action, [this] { return document_.is_open(); });
    enable_while(strokes, [this] { return !document_.work().strokes.empty(); });
    bar.addActions({file, folder, result});
}

void MainWindow::add_edit_actions(QToolBar& bar) {
    QMenu& menu = *menuBar()->addMenu("&Edit");
    QAction* undo = menu.addAction(icon(Symbol::undo), "&Undo", QKeySequence::Undo, [this] { document_.undo(); });
    QAction* redo = menu.addAction(icon(Symbol::redo), "&Redo", [this] { document_.redo(); });
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    menu.addSeparator();
    enable_while(menu.addAction("&Copy as command", QKeySequence("Ctrl+Shift+C"), [this] { copy_command(); }),
                 [this] { return document_.is_open(); });
    undo->setObjectName("undo");
    redo->setObjectName("redo");
    enable_while(undo, [this] { return document_.history().can_undo(); });
    enable_while(redo, [this] { return document_.history().can_redo(); });
    bar.addSeparator();
    bar.addActions({undo, redo});
}

void MainWindow::add_view_actions(QToolBar& bar) {
    QMenu& menu = *menuBar()->addMenu("&View");
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar.addWidget(gap);

    auto* arrangements = new QActionGroup(this);
    for (const QString title : {"3D", "Axial", "Coronal", "Sagittal", "2 × 2"}) {
        const auto index = static_cast<int>(arrangements->actions().size());
        QAction* action = menu.addAction(title, QKeySequence(Qt::Key_F1 + index), [this, index] {
            tools_.arrangement = static_cast<Arrangement>(index);
            document_.notify();
        });
        action->setCheckable(true);
        action->setChecked(index == 0);
        action->setToolTip(
            QString(index < 4 ? "Make this view the large one (F%1)" : "Four equal views (F%1)").arg(index + 1));
        bar.addAction(arrangements->addAction(action));
    }

    menu.addSeparator();
    QAction* reset = menu.addAction(icon(Symbol::home), "&Reset views", Qt::Key_R, [this] {
        document_.change_view([&](View& view) { view.reset_poses(document_.grid()); });
    });
    enable_while(reset, [this] { return document_.is_open(); });
    bar.addSeparator();
    QAction* compare =
        menu.addAction("&Before and after", Qt::Key_C, [this] { document_.compare(!document_.compares()); });
    compare->setCheckable(true);
    compare->setToolTip("Show the selected step's input to the left of its result; drag the line to move it (C)");
    bar.addActions({compare, reset});
    QAction* facts = menu.addAction("Show &times and values", Qt::Key_T, [this] {
        tools_.shows_facts = !tools_.shows_facts;
        document_.notify();
    });
    facts->setCheckable(true);
    facts->setChecked(tools_.shows_facts);
}

void MainWindow::add_status_bar() {
    QLabel* hint = plain_label("hint");
    hint->setWordWrap(false);
    hint->setIndent(10);
    hint->setMinimumHeight(26);
    hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(hint, 1);
    statusBar()->addPermanentWidget(make_activity_bar(document_));
    document_.subscribe([this, hint] {
        const QString left =
            tools_.tool == Tool::crosshair ? "click to locate" : "drag to paint, Shift+click to locate";
        hint->setText("3D: drag to orbit, right-drag to pan, wheel to zoom.      Slices: " + left +
                      ", wheel to step, Ctrl+wheel to zoom, Ctrl+drag to pan, right-drag for window and level.");
    });
}

void MainWindow::copy_command() {
    const std::string command = command_text(document_.work(), document_.path(), document_.strokes_path());
    QGuiApplication::clipboard()->setText(QString::fromStdString(command));
    document_.set_notice(
        {{.text =
              (document_.has_unsaved_strokes() ? "Copied, but export the strokes first: " : "Copied: ") + command}});
}

void MainWindow::export_strokes() {
    ask_where_to_save(this, "Export the strokes", document_.strokes_path(),
                      [this](const Path& path) { document_.export_strokes(path); });
}

void MainWindow::open(const Path& path) {
    leave_volume([this, path] { document_.open(path); });
}

void MainWindow::leave_volume(const std::function<void()>& proceed) {
    if (!document_.has_unsaved_strokes()) {
        proceed();
        return;
    }
    auto* question = new QMessageBox(QMessageBox::Warning, "Voxwright", "Your strokes have not been exported.",
                                     QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->addButton("Discard them", QMessageBox::DestructiveRole);
    question->addButton("Export them…", QMessageBox::AcceptRole);
    connect(question, &QMessageBox::finished, this, [this, question, proceed] {
        const auto role = question->buttonRole(question->clickedButton());
        if (role == QMessageBox::DestructiveRole) proceed();
        if (role == QMessageBox::AcceptRole) export_strokes();
    });
    question->open();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!dropped_path(*event->mimeData())) return;
    // A move would let the file manager delete the scan.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
    if (const auto path = dropped_path(*event->mimeData())) open(*path);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (may_close_ || !document_.has_unsaved_strokes()) return;
    event->ignore();
    leave_volume([this] {
        may_close_ = true;
        close();
    });
}

}  // namespace voxwright
