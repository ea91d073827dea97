#include "app/window/file_dialog.hpp"

#include <QFileDialog>

namespace voxwright {

namespace {

QFileDialog* make_dialog(QWidget* parent, const QString& title, const Path& start, PathHandler on_chosen) {
    auto* dialog = new QFileDialog(parent, title, QString::fromStdString(start));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(820, 520);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                     [on_chosen = std::move(on_chosen)](const QString& path) { on_chosen(path.toStdString()); });
    return dialog;
}

}  // namespace

void ask_for_file(QWidget* parent, const QString& title, const Path& start, const QString& filter,
                  PathHandler on_chosen) {
    QFileDialog* dialog = make_dialog(parent, title, start, std::move(on_chosen));
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilter(filter + ";;All files (*)");
    dialog->open();
}

void ask_for_folder(QWidget* parent, const QString& title, const Path& start, PathHandler on_chosen) {
    QFileDialog* dialog = make_dialog(parent, title, start, std::move(on_chosen));
    dialog->setFileMode(QFileDialog::Directory);
    dialog->open();
}

void ask_where_to_save(QWidget* parent, const QString& title, const Path& start, PathHandler on_chosen,
                       const QString& filters) {
    // The folder of a scan, as that of the sample, may not be ours to write to.
    const bool is_writable = QFileInfo(QString::fromStdString(Path(".") / start.parent_path())).isWritable();
    QFileDialog* dialog = make_dialog(
        parent, title, is_writable ? start : QDir::homePath().toStdString() / start.filename(), std::move(on_chosen));
    const auto follow = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section("*.", 1).remove(')'));
    };
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setNameFilter(filters.isEmpty() ? "*" + QString::fromStdString(start.extension()) : filters);
    follow(dialog->selectedNameFilter());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, follow);
    dialog->open();
}

}  // namespace voxwright
