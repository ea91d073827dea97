// The File menu, and the other ways in which a volume is opened or left.

#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QToolBar>
#include "app/window/file_dialog.hpp"
#include "app/window/main_window.hpp"
#include "app/window/theme.hpp"

namespace voxwright {

namespace {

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
    const auto on_chosen = [this](const Path& path) { open(path); };
    QAction* file = menu.addAction(icon(Symbol::file), "&Open file…", QKeySequence::Open, [this, on_chosen] {
        ask_for_file(this, "Open a volume", document_.path().parent_path(), "Volumes (*.nrrd *.nhdr *.dcm DICOMDIR)",
                     on_chosen);
    });
    QAction* folder = menu.addAction(
        icon(Symbol::folder), "Open &DICOM folder…", QKeySequence("Ctrl+Shift+O"),
        [this, on_chosen] { ask_for_folder(this, "Open a DICOM folder", document_.path().parent_path(), on_chosen); });
    file->setObjectName("open_file");
    bar.addActions({file, folder});
    menu.addSeparator();
    add_import_actions(*menu.addMenu("&Import"));
    QMenu& exports = *menu.addMenu("&Export");
    add_export_actions(exports);
    bar.addAction(exports.actions().front());
    menu.addSeparator();
    menu.addAction("&Quit", QKeySequence("Ctrl+Q"), [this] { close(); });
}

void MainWindow::add_import_actions(QMenu& menu) {
    const auto add = [&](const QString& title, const QString& request, const QString& filter,
                         void (Document::*take)(const Path&)) {
        QAction* action = menu.addAction(title, [=, this] {
            ask_for_file(this, request, document_.path().parent_path(), filter,
                         [this, take](const Path& path) { (document_.*take)(path); });
        });
        enable_while(action, [this] { return document_.is_open(); });
    };
    const QString labels = "Labels (*.nrrd *.nhdr *.nii *.nii.gz *.mha *.mhd *.tif *.tiff)";
    add("&Labels…", "Show labels over the scan", labels, &Document::open_labels);
    add("&Strokes…", "Add strokes", labels, &Document::import_strokes);
    add("&Recipe…", "Replace the stack by a recipe", "Recipes (*.json)", &Document::open_recipe);
}

void MainWindow::add_export_actions(QMenu& menu) {
    const auto add = [&](const QString& title, const std::string& ending, const QString& filters,
                         void (Document::*write)(const Path&)) {
        QAction* action = menu.addAction(title + "…", [=, this] {
            ask_where_to_save(
                this, "Export: " + QString(title).remove('&'), beside(document_.path(), ending),
                [this, write](const Path& path) { (document_.*write)(path); }, filters);
        });
        enable_while(action, [this] { return document_.is_open(); });
        return action;
    };
    QAction* result =
        add("&Result", "_result.nrrd", "NRRD (*.nrrd);;3D Slicer segmentation (*.seg.nrrd)", &Document::export_result);
    result->setIcon(icon(Symbol::save));
    result->setIconText("Export result");
    result->setShortcut(QKeySequence("Ctrl+E"));
    add("S&urfaces", "_{label}.stl", "STL (*.stl);;PLY (*.ply)", &Document::export_surfaces);
    add("Class &probabilities", "_probabilities.nrrd", "", &Document::export_probabilities);
    add("&Model for other scans", "_model.json", "", &Document::export_model);
    add("Re&cipe", "_recipe.json", "", &Document::save_recipe);
    enable_while(menu.addAction("&Strokes…", [this] { export_strokes(); }),
                 [this] { return !document_.work().strokes.empty(); });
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
