#include "app/window/file_menu.hpp"

#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QTimer>
#include <QToolBar>
#include <QToolButton>

#include "app/session/wording.hpp"
#include "app/window/autosave.hpp"
#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/dialogs/raw_dialog.hpp"
#include "app/window/panels/layers_panel.hpp"
#include "app/window/panels/start_page.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/io/mesh/mesh_file.hpp"
#include "core/io/nrrd/segments.hpp"

namespace voxwright {

namespace {

QString volume_filter() {
    return QString("Volumes and scenes (*.vxscene %1)").arg(volume_patterns);
}

std::vector<Path> files_of_surfaces(const Session& session, const Path& path) {
    std::vector<Path> files;
    const auto& labels = session.preview.outcome().layers.labels;
    // Which labels exist is known only once the surfaces are made, so all possible names are checked.
    for (std::uint32_t label = 1; labels && names_each_mesh(path) && label < palette_size; ++label)
        files.push_back(mesh_path(path, name_of_label(labels->header, label)));
    return files;
}

}  // namespace

FileMenu::FileMenu(Session& session, QMainWindow& window, QToolBar& bar, const Autosave* autosave, bool allows_outside,
                   const Tabs& tabs)
    : QObject(&window), session_(session), window_(&window), autosave_(autosave), allows_outside_(allows_outside) {
    QMenu& menu = *window.menuBar()->addMenu("&File");
    add_open_actions(menu, bar);
    menu.addSeparator();
    QAction* save =
        menu.addAction(icon(Symbol::save), "&Save scene", QKeySequence::Save, [this] { save_scene(false); });
    QAction* save_as = menu.addAction("Save scene &as…", QKeySequence("Ctrl+Shift+S"), [this] { save_scene(true); });
    for (QAction* action : {save, save_as})
        enable_while(action, {session_.scan.changed}, [this] { return session_.scan.is_open(); });
    save->setToolTip("Save the scene: all work in one file, which refers to the volume (Ctrl+S)");
    bar.addAction(save);
    qobject_cast<QToolButton*>(bar.widgetForAction(save))->setToolButtonStyle(Qt::ToolButtonIconOnly);
    menu.addSeparator();
    add_import_actions(*menu.addMenu("&Import"));
    QMenu& exports = *menu.addMenu("&Export");
    add_export_actions(exports, tabs);
    bar.addAction(exports.actions().front());
    menu.addSeparator();
    menu.addAction("&Quit", QKeySequence("Ctrl+Q"), [this] { window_->close(); });
    on_volume_lost_ = session.loader.volume_lost.connect([this](const LostVolume& lost) { ask_for_lost_volume(lost); });
    on_save_conflicted_ =
        session.scene.save_conflicted.connect([this](const Path& scene) { ask_about_changed_scene(scene); });
    follow(this, {session_.scheduler.activity_changed}, [this] {
        if (!after_saving_ || !session_.scheduler.is_idle()) return;
        // If saving failed, the work stays open.
        const auto proceed = std::exchange(after_saving_, nullptr);
        if (!session_.scene.has_unsaved_work()) QTimer::singleShot(0, this, proceed);
    });
}

void FileMenu::add_open_actions(QMenu& menu, QToolBar& bar) {
    const auto on_chosen = [this](const Path& path) { open(path); };
    QAction* file = menu.addAction(icon(Symbol::file), "&Open…", QKeySequence::Open, [this, on_chosen] {
        ask_for_file(window_, "Open a volume or a scene", session_.scan.path().parent_path(), volume_filter(),
                     on_chosen);
    });
    QAction* folder =
        menu.addAction(icon(Symbol::folder), "Open &folder…", QKeySequence("Ctrl+Shift+O"), [this, on_chosen] {
            ask_for_folder(window_, "Open a folder of slices, or OME-Zarr", session_.scan.path().parent_path(),
                           on_chosen);
        });
    QAction* layer =
        menu.addAction("Add a &layer…", QKeySequence("Ctrl+L"), [this] { ask_for_layer(window_, session_, false); });
    enable_while(layer, {session_.scan.changed}, [this] { return session_.scan.is_open(); });
    menu.addAction("Open ra&w data…", [this] {
        ask_for_file(window_, "Open a file with no header", session_.scan.path().parent_path(),
                     "Raw data (*.raw *.vol *.bin *.dat)", [this](const Path& path) {
                         ask_for_raw_layout(window_, path,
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
    qobject_cast<QToolButton*>(bar.widgetForAction(folder))->setToolButtonStyle(Qt::ToolButtonIconOnly);
}

void FileMenu::list_recent_files(QMenu& menu) {
    menu.clear();
    for (const QString& name : autosave_ != nullptr ? autosave_->recent_files() : QStringList()) {
        menu.addAction(QString(name).replace('&', "&&"), [this, name] { open(name.toStdString()); });
    }
    menu.setEnabled(!menu.isEmpty());
}

void FileMenu::add_import_actions(QMenu& menu) {
    const auto add = [&](const QString& title, const QString& request, const QString& filter,
                         void (Importer::*take)(const Path&)) {
        QAction* action = menu.addAction(title, [=, this] {
            ask_for_file(window_, request, last_saving_folder(*window_, session_.scan.path().parent_path()), filter,
                         [this, take](const Path& path) { (session_.importer.*take)(path); });
        });
        enable_while(action, {session_.scan.changed}, [this] { return session_.scan.is_open(); });
    };
    const QString labels = "Labels (*.nrrd *.nhdr *.nii *.nii.gz *.mha *.mhd *.tif *.tiff *.dcm *.zip)";
    add("&Labels…", "Show labels over the scan", labels, &Importer::open_labels);
    add("&Strokes…", "Add strokes", labels, &Importer::import_strokes);
    add("&Model…", "Classify with a model", "Models (*.json)", &Importer::open_model);
    add("&Recipe…", "Replace the steps with a recipe", "Recipes (*.json)", &Importer::open_recipe);
}

void FileMenu::add_export_actions(QMenu& menu, const Tabs& tabs) {
    const auto add_action = [&](const QString& title, const std::function<void()>& act) {
        QAction* action = menu.addAction(title + "…", act);
        enable_while(action, {session_.scan.changed}, [this] { return session_.scan.is_open(); });
        return action;
    };
    const auto add = [&](const QString& title, const std::string& ending, void (Exporter::*write)(const Path&)) {
        add_action(title, [=, this] {
            ask_where_to_save(window_, "Export: " + QString(title).remove('&'), beside(session_.scan.path(), ending),
                              [this, write](const Path& path) { (session_.exporter.*write)(path); });
        });
    };
    QAction* result = add_action("&Result", [this] { ask_about_edits([this] { export_result(); }); });
    result->setIcon(icon(Symbol::out));
    result->setIconText("Export result");
    result->setToolTip("Write what the selected step gives (Ctrl+E); the File menu has further exports");
    result->setShortcut(QKeySequence("Ctrl+E"));
    add_action("S&urfaces", [this] { ask_about_edits([this] { export_surfaces(); }); });
    add("Class &probabilities", "_probabilities.nrrd", &Exporter::export_probabilities);
    add("&Model for other scans", "_model.json", &Exporter::export_model);
    add("Re&cipe for other scans", "_recipe.json", &Exporter::export_recipe);
    enable_while(menu.addAction("&Strokes…", [this] { export_strokes(); }), {session_.project.changed},
                 [this] { return !session_.project.current().strokes.empty(); });
    menu.addSeparator();
    add_action("&Table of particles", tabs.show_particles);
    add_action("&Figure or movie", tabs.show_animation);
}

void FileMenu::ask_about_edits(const std::function<void()>& proceed) {
    const auto edited = session_.project.current().edits_beyond_shown();
    if (!edited) return proceed();
    auto* question = new QMessageBox(QMessageBox::Question, "Voxwright",
                                     "The selected step comes before your hand edits. Which do you want to export?",
                                     QMessageBox::Cancel, window_);
    question->setAttribute(Qt::WA_DeleteOnClose);
    QPushButton* finished = question->addButton("The edited segmentation", QMessageBox::AcceptRole);
    question->setDefaultButton(finished);
    connect(finished, &QPushButton::clicked, this, [this, proceed] {
        Project whole = session_.project.current();
        whole.shown = whole.stack.size();
        session_.project.show(entries_to_shown_volume(whole));
        proceed();
    });
    connect(question->addButton("The selected step", QMessageBox::DestructiveRole), &QPushButton::clicked, this,
            proceed);
    question->open();
}

void FileMenu::export_result() {
    const auto write = [this](const Path& path) { session_.exporter.export_result(path); };
    const DataType type = session_.project.current().shown_type();
    if (type == DataType::surfaces) return export_surfaces();
    const Path suggestion = beside(session_.scan.path(), std::string("_result") + usual_ending(type));
    if (type != DataType::volume) return ask_where_to_save(window_, "Export: Result", suggestion, write);
    QStringList filters{"NRRD (*.nrrd)",     "3D Slicer segmentation (*.seg.nrrd)",
                        "NIfTI (*.nii.gz)",  "ImageJ TIFF (*.tif)",
                        "OME-Zarr (*.zarr)", "DICOM SEG (*.dcm)"};
    // Only that format keeps the names and colours of classes.
    const auto& labels = session_.preview.outcome().layers.labels;
    if (labels && !labels->header.names.empty()) filters.swapItemsAt(0, 1);
    ask_where_to_save(window_, "Export: Result", suggestion, write, filters.join(";;"));
}

void FileMenu::export_surfaces() {
    ask_where_to_save(
        window_, "Export: Surfaces", beside(session_.scan.path(), "_{name}.stl"),
        [this](const Path& path) { session_.exporter.export_surfaces(path); }, "STL (*.stl);;PLY (*.ply)",
        [this](const Path& path) { return files_of_surfaces(session_, path); });
}

void FileMenu::export_strokes() {
    ask_where_to_save(window_, "Export the strokes", session_.exporter.strokes_path(),
                      [this](const Path& path) { session_.exporter.export_strokes(path); });
}

void FileMenu::open(const Path& path, OpenOptions options) {
    options.allows_outside = allows_outside_;
    leave_volume([this, path, options] { session_.loader.open(path, options); });
}

void FileMenu::save_scene(bool asks_for_name) {
    const auto save = [this, proceed = std::exchange(after_saving_, nullptr)](const Path& path) {
        session_.scene.save(path);
        after_saving_ = proceed;
    };
    const Path& path = session_.scene.path();
    if (!asks_for_name && !path.empty()) return save(path);
    ask_where_to_save(window_, "Save the scene", path.empty() ? beside(session_.scan.path(), scene_extension) : path,
                      save);
}

void FileMenu::ask_about_changed_scene(const Path& scene) {
    const std::string text =
        fmt::format("'{}' has changed on disk since this window opened or saved it, perhaps in another window.",
                    name_of_source(scene));
    auto* question =
        new QMessageBox(QMessageBox::Warning, "Voxwright", QString::fromStdString(text), QMessageBox::Cancel, window_);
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
        session_.scene.save(scene, true);
        after_saving_ = proceed;
    });
    question->open();
}

void FileMenu::ask_for_lost_volume(const LostVolume& lost) {
    auto* question =
        new QMessageBox(QMessageBox::Warning, "Voxwright", QString::fromStdString(in_window_terms(lost.sentence)),
                        QMessageBox::Cancel, window_);
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    const auto on_chosen = [this, lost](const Path& volume) {
        session_.loader.open_scene_with(lost.scene, volume, allows_outside_);
    };
    const auto add = [&](const QString& title, const std::function<void()>& act) {
        connect(question->addButton(title, QMessageBox::AcceptRole), &QPushButton::clicked, this, act);
    };
    if (lost.is_usable) add("Use it anyway", [=] { on_chosen(lost.volume); });
    add("Find the file…", [=, this] {
        ask_for_file(window_, "Find the scene's volume", lost.scene.parent_path(), volume_filter(), on_chosen);
    });
    add("Find the folder…",
        [=, this] { ask_for_folder(window_, "Find the scene's slices", lost.scene.parent_path(), on_chosen); });
    question->open();
}

void FileMenu::leave_volume(const std::function<void()>& proceed) {
    if (!session_.scene.has_unsaved_work()) return proceed();
    auto* question = new QMessageBox(QMessageBox::Warning, "Voxwright", "Your work has not been saved.",
                                     QMessageBox::Cancel, window_);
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

}  // namespace voxwright
