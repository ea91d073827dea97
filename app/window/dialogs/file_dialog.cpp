#include "app/window/dialogs/file_dialog.hpp"

#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QTreeView>

namespace voxwright {

namespace {

constexpr const char* saving_folder = "saving_folder";

QFileDialog* make_dialog(QWidget* parent, const QString& title, const Path& start, PathHandler on_chosen) {
    auto* dialog = new QFileDialog(parent, title, QString::fromStdString(start));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(820, 520);
    // A desktop's own dialog has none of these parts.
    if (const auto* files = dialog->findChild<QTreeView*>()) {
        files->header()->setStretchLastSection(false);
        files->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        for (int column = 1; column < 4; ++column) files->header()->resizeSection(column, column < 3 ? 110 : 150);
    }
    if (on_chosen)
        QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                         [on_chosen = std::move(on_chosen)](const QString& path) { on_chosen(path.toStdString()); });
    return dialog;
}

QString ending_of(const QString& filter) {
    return filter.section("*.", 1).remove(')');
}

/// Qt changes only the last part of an ending such as .nii.gz.
void follow_filter(QFileDialog& dialog, const QString& filter) {
    dialog.setDefaultSuffix(ending_of(filter));
    auto* field = dialog.findChild<QLineEdit*>("fileNameEdit");
    QStringList parts = (field != nullptr ? field->text() : dialog.selectedFiles().value(0)).split('.');
    QStringList known;
    for (const QString& other : dialog.nameFilters()) known << ending_of(other).split('.');
    while (parts.size() > 1 && known.contains(parts.back())) parts.pop_back();
    if (parts == QStringList{""}) return;
    const QString name = parts.join('.') + '.' + ending_of(filter);
    field != nullptr ? field->setText(name) : dialog.selectFile(name);
}

void confirm_replacing(QWidget* parent, const std::vector<Path>& files, const std::function<void()>& proceed) {
    const auto taken =
        std::ranges::find_if(files, [](const Path& file) { return QFileInfo::exists(QString::fromStdString(file)); });
    if (taken == files.end()) return proceed();
    auto* question =
        new QMessageBox(QMessageBox::Warning, "Voxwright",
                        QString::fromStdString(taken->filename()) + " exists already.", QMessageBox::Cancel, parent);
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(question->addButton("Replace", QMessageBox::DestructiveRole), &QPushButton::clicked, parent,
                     proceed);
    question->open();
}

}  // namespace

void ask_for_file(QWidget* parent, const QString& title, const Path& start, const QString& filter,
                  PathHandler on_chosen) {
    QFileDialog* dialog = make_dialog(parent, title, start, std::move(on_chosen));
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilter(filter + ";;All files (*)");
    dialog->open();
}

void ask_for_files(QWidget* parent, const QString& title, const Path& start, const QString& filter,
                   const std::function<void(const std::vector<Path>&)>& on_chosen) {
    QFileDialog* dialog = make_dialog(parent, title, start, nullptr);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setNameFilter(filter + ";;All files (*)");
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, [on_chosen](const QStringList& names) {
        std::vector<Path> paths;
        for (const QString& name : names) paths.emplace_back(name.toStdString());
        on_chosen(paths);
    });
    dialog->open();
}

void ask_for_folder(QWidget* parent, const QString& title, const Path& start, PathHandler on_chosen) {
    QFileDialog* dialog = make_dialog(parent, title, start, std::move(on_chosen));
    dialog->setFileMode(QFileDialog::Directory);
    dialog->open();
}

void ask_where_to_save(QWidget* parent, const QString& title, const Path& start, PathHandler on_chosen,
                       const QString& filters, FurtherFiles further_files) {
    const auto take = [parent, on_chosen = std::move(on_chosen),
                       further_files = std::move(further_files)](const Path& path) {
        parent->window()->setProperty(saving_folder, QString::fromStdString(path.parent_path()));
        confirm_replacing(parent, further_files ? further_files(path) : std::vector<Path>(), [=] { on_chosen(path); });
    };
    Path folder = last_saving_folder(*parent, start.parent_path());
    // A scan's folder may be read-only, as the sample's is.
    if (!QFileInfo(QString::fromStdString(Path(".") / folder)).isWritable()) folder = QDir::homePath().toStdString();
    QFileDialog* dialog = make_dialog(parent, title, folder / start.filename(), take);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilter(filters.isEmpty() ? "*" + QString::fromStdString(start.extension()) : filters);
    follow_filter(*dialog, dialog->selectedNameFilter());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [dialog](const QString& filter) { follow_filter(*dialog, filter); });
    dialog->open();
}

Path last_saving_folder(const QWidget& widget, const Path& otherwise) {
    const QVariant folder = widget.window()->property(saving_folder);
    return folder.isValid() ? Path(folder.toString().toStdString()) : otherwise;
}

}  // namespace voxwright
