// The File menu, and the other ways in which a volume is opened or left.

#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QToolBar>

#include "app/window/autosave.hpp"
#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/dialogs/raw_dialog.hpp"
#include "app/window/main_window.hpp"
#include "app/window/panels/start_page.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/io/mesh/mesh_file.hpp"
#include "core/io/nrrd/segments.hpp"

namespace voxwright {

namespace {

QString volume_filter() {
    return QString("Volumes and scenes (*.vxscene %1)").arg(volume_patterns);
}

std::vector<Path> files_of_surfaces(const Document& document, const Path& path) {
    std::vector<Path> files;
    const auto& labels = document.outcome().layers.labels;
    // Which labels there are shows only as the surfaces are made.
    for (std::uint32_t label = 1; labels && names_each_mesh(path) && label < palette_size; ++label)
        files.push_back(mesh_path(path, name_of_label(labels->header, label)));
    return files;
}

/// Several files of one folder, as the slices of a series are, stand for the folder.
std::optional<Path> dropped_path(const QMimeData& data) {
    const QList<QUrl> urls = data.urls();
    if (urls.empty() || !urls.front().isLocalFile()) return std::nullopt;
    const Path first = urls.front().toLocalFile().toStdString();
    return urls.size() > 1 ? first.parent_path() : first;
}

}  // namespace

void MainWindow::add_file_actions(QToolBar& bar) {
    QMenu& menu = *menuBar()->addMenu("&File");
    add_open_actions(menu, bar);
    menu.addSeparator();
    QAction* save =
        menu.addAction(icon(Symbol::save), "&Save scene", QKeySequence::Save, [this] { save_scene(false); });
    QAction* save_as = menu.addAction("Save scene &as…", QKeySequence("Ctrl+Shift+S"), [this] { save_scene(true); });
    for (QAction* action : {save, save_as}) enable_while(action, [this] { return document_.is_open(); });
    save->setToolTip("Keep all work in one file, which refers to the volume (Ctrl+S)");
    bar.addAction(save);
    menu.addSeparator();
    add_import_actions(*menu.addMenu("&Import"));
    QMenu& exports = *menu.addMenu("&Export");
    add_export_actions(exports);
    bar.addAction(exports.actions().front());
    menu.addSeparator();
    menu.addAction("&Quit", QKeySequence("Ctrl+Q"), [this] { close(); });
    document_.subscribe([this] {
        if (const auto lost = document_.take_lost_volume()) ask_for_lost_volume(*lost);
        if (const auto changed = document_.take_changed_scene()) ask_about_changed_scene(*changed);
        if (!after_saving_ || !document_.is_idle()) return;
        // If saving failed, the work stays open.
        const auto proceed = std::exchange(after_saving_, nullptr);
        if (!document_.has_unsaved_work()) QTimer::singleShot(0, this, proceed);
    });
}

void MainWindow::add_open_actions(QMenu& menu, QToolBar& bar) {
    const auto on_chosen = [this](const Path& path) { open(path); };
    QAction* file = menu.addAction(icon(Symbol::file), "&Open…", QKeySequence::Open, [this, on_chosen] {
        ask_for_file(this, "Open a volume or a scene", document_.path().parent_path(), volume_filter(), on_chosen);
    });
    QAction* folder =
        menu.addAction(icon(Symbol::folder), "Open &folder…", QKeySequence("Ctrl+Shift+O"), [this, on_chosen] {
            ask_for_folder(this, "Open a folder of slices, or OME-Zarr", document_.path().parent_path(), on_chosen);
        });
    menu.addAction("Open ra&w data…", [this] {
        ask_for_file(this, "Open a file with no header", document_.path().parent_path(),
                     "Raw data (*.raw *.vol *.bin *.dat)", [this](const Path& path) {
                         ask_for_raw_layout(this, path,
                                            [this, path](const RawLayout& layout) { open(path, {.raw = layout}); });
                     });
    });
    QAction* sample = menu.addAction(icon(Symbol::cube), "Open the sa&mple", [this] { open(sample_path()); });
    QMenu* recent = menu.addMenu("Open &recent");
    connect(&menu, &QMenu::aboutToShow, this, [this, recent] { list_recent_files(*recent); });
    file->setObjectName("open_file");
    file->setToolTip("Open a volume or a scene (Ctrl+O)");
    folder->setObjectName("open_folder");
    folder->setToolTip("Open a folder of DICOM, TIFF or PNG slices, or OME-Zarr (Ctrl+Shift+O)");
    sample->setObjectName("open_sample");
    sample->setToolTip("A head CT to try things on");
    sample->setEnabled(!sample_path().empty());
    openers_ = {file, folder, sample};
    bar.addActions({file, folder});
}

void MainWindow::list_recent_files(QMenu& menu) {
    menu.clear();
    for (const QString& name : autosave_ ? autosave_->recent_files() : QStringList()) {
        menu.addAction(QString(name).replace('&', "&&"), [this, name] { open(name.toStdString()); });
    }
    menu.setEnabled(!menu.isEmpty());
}

void MainWindow::add_import_actions(QMenu& menu) {
    const auto add = [&](const QString& title, const QString& request, const QString& filter,
                         void (Document::*take)(const Path&)) {
        QAction* action = menu.addAction(title, [=, this] {
            ask_for_file(this, request, last_saving_folder(*this, document_.path().parent_path()), filter,
                         [this, take](const Path& path) { (document_.*take)(path); });
        });
        enable_while(action, [this] { return document_.is_open(); });
    };
    const QString labels = "Labels (*.nrrd *.nhdr *.nii *.nii.gz *.mha *.mhd *.tif *.tiff)";
    add("&Labels…", "Show labels over the scan", labels, &Document::open_labels);
    add("&Strokes…", "Add strokes", labels, &Document::import_strokes);
    add("&Model…", "Classify with a model", "Models (*.json)", &Document::open_model);
    add("&Recipe…", "Replace the stack by a recipe", "Recipes (*.json)", &Document::open_recipe);
}

void MainWindow::add_export_actions(QMenu& menu) {
    const auto add_action = [&](const QString& title, const std::function<void()>& act) {
        QAction* action = menu.addAction(title + "…", act);
        enable_while(action, [this] { return document_.is_open(); });
        return action;
    };
    const auto add = [&](const QString& title, const std::string& ending, void (Document::*write)(const Path&)) {
        add_action(title, [=, this] {
            ask_where_to_save(this, "Export: " + QString(title).remove('&'), beside(document_.path(), ending),
                              [this, write](const Path& path) { (document_.*write)(path); });
        });
    };
    QAction* result = add_action("&Result", [this] { export_result(); });
    result->setIcon(icon(Symbol::out));
    result->setIconText("Export result");
    result->setToolTip("Write what the selected step gives (Ctrl+E); the File menu has further exports");
    result->setShortcut(QKeySequence("Ctrl+E"));
    add_action("S&urfaces", [this] { export_surfaces(); });
    add("Class &probabilities", "_probabilities.nrrd", &Document::export_probabilities);
    add("&Model for other scans", "_model.json", &Document::export_model);
    add("Re&cipe for other scans", "_recipe.json", &Document::save_recipe);
    enable_while(menu.addAction("&Strokes…", [this] { export_strokes(); }),
                 [this] { return !document_.work().strokes.empty(); });
    menu.addSeparator();
    add_action("&Table of particles", [this] { tabs_->setCurrentWidget(particles_); });
    add_action("&Figure or movie", [this] { tabs_->setCurrentWidget(animation_); });
}

void MainWindow::export_result() {
    QStringList filters{"NRRD (*.nrrd)", "3D Slicer segmentation (*.seg.nrrd)", "NIfTI (*.nii.gz)",
                        "ImageJ TIFF (*.tif)", "OME-Zarr (*.zarr)"};
    // Only that format keeps the names and colours of classes.
    const auto& labels = document_.outcome().layers.labels;
    if (labels && !labels->header.names.empty()) filters.swapItemsAt(0, 1);
    ask_where_to_save(
        this, "Export: Result", beside(document_.path(), "_result.nrrd"),
        [this](const Path& path) { document_.export_result(path); }, filters.join(";;"));
}

void MainWindow::export_surfaces() {
    ask_where_to_save(
        this, "Export: Surfaces", beside(document_.path(), "_{name}.stl"),
        [this](const Path& path) { document_.export_surfaces(path); }, "STL (*.stl);;PLY (*.ply)",
        [this](const Path& path) { return files_of_surfaces(document_, path); });
}

void MainWindow::export_strokes() {
    ask_where_to_save(this, "Export the strokes", document_.strokes_path(),
                      [this](const Path& path) { document_.export_strokes(path); });
}

void MainWindow::open(const Path& path, OpenOptions options) {
    options.allows_outside = allows_outside_;
    leave_volume([this, path, options] { document_.open(path, options); });
}

void MainWindow::save_scene(bool asks_for_name) {
    const auto save = [this, proceed = std::exchange(after_saving_, nullptr)](const Path& path) {
        document_.save_scene(path);
        after_saving_ = proceed;
    };
    const Path& path = document_.scene_path();
    if (!asks_for_name && !path.empty()) return save(path);
    ask_where_to_save(this, "Save the scene", path.empty() ? beside(document_.path(), scene_extension) : path, save);
}

void MainWindow::ask_about_changed_scene(const Path& scene) {
    const std::string text =
        fmt::format("'{}' has changed on disk since this window opened or saved it, perhaps in another window.",
                    name_of_source(scene));
    auto* question =
        new QMessageBox(QMessageBox::Warning, "Voxwright", QString::fromStdString(text), QMessageBox::Cancel, this);
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    const auto add = [&, proceed = std::exchange(after_saving_, nullptr)](
                         const QString& title, QMessageBox::ButtonRole role, const std::function<void()>& save) {
        connect(question->addButton(title, role), &QPushButton::clicked, this, [this, proceed, save] {
            after_saving_ = proceed;
            save();
        });
    };
    add("Save under another name…", QMessageBox::AcceptRole, [this] { save_scene(true); });
    add("Replace it", QMessageBox::DestructiveRole, [this, scene] {
        const auto proceed = std::exchange(after_saving_, nullptr);
        document_.save_scene(scene, true);
        after_saving_ = proceed;
    });
    question->open();
}

void MainWindow::ask_for_lost_volume(const LostVolume& lost) {
    auto* question = new QMessageBox(QMessageBox::Warning, "Voxwright", QString::fromStdString(lost.sentence),
                                     QMessageBox::Cancel, this);
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    const auto on_chosen = [this, lost](const Path& volume) {
        document_.open_scene_with(lost.scene, volume, allows_outside_);
    };
    const auto add = [&](const QString& title, const std::function<void()>& act) {
        connect(question->addButton(title, QMessageBox::AcceptRole), &QPushButton::clicked, this, act);
    };
    if (lost.is_usable) add("Use it anyway", [=] { on_chosen(lost.volume); });
    add("Find the file…", [=, this] {
        ask_for_file(this, "Find the scene's volume", lost.scene.parent_path(), volume_filter(), on_chosen);
    });
    add("Find the folder…",
        [=, this] { ask_for_folder(this, "Find the scene's slices", lost.scene.parent_path(), on_chosen); });
    question->open();
}

void MainWindow::leave_volume(const std::function<void()>& proceed) {
    if (!document_.has_unsaved_work()) return proceed();
    auto* question =
        new QMessageBox(QMessageBox::Warning, "Voxwright", "Your work has not been saved.", QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->addButton("Discard it", QMessageBox::DestructiveRole);
    question->addButton("Save the scene", QMessageBox::AcceptRole);
    connect(question, &QMessageBox::finished, this, [this, question, proceed] {
        const auto role = question->buttonRole(question->clickedButton());
        if (role == QMessageBox::DestructiveRole) proceed();
        if (role != QMessageBox::AcceptRole) return;
        after_saving_ = proceed;
        save_scene(false);
    });
    question->open();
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
    if (const auto path = dropped_path(*event->mimeData())) open(*path);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (may_close_ || !(document_.has_unsaved_work() || document_.has_long_run())) return;
    event->ignore();
    const auto leave = [this] {
        leave_volume([this] {
            may_close_ = true;
            close();
        });
    };
    if (!document_.has_long_run()) return leave();
    auto* question = new QMessageBox(QMessageBox::Warning, "Voxwright", "A run has not ended, and would be lost.",
                                     QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question->addButton("Close anyway", QMessageBox::DestructiveRole), &QPushButton::clicked, this, leave,
            Qt::QueuedConnection);
    question->open();
}

}  // namespace voxwright
