#pragma once

#include <functional>

#include <QString>
#include <QWidget>

#include "core/io/files.hpp"

namespace voxwright {

// These return at once, and call `on_chosen` later, unless the user cancels. `start` is a file or a folder.

using PathHandler = std::function<void(const Path&)>;

void ask_for_file(QWidget* parent, const QString& title, const Path& start, const QString& filter,
                  PathHandler on_chosen);
void ask_for_folder(QWidget* parent, const QString& title, const Path& start, PathHandler on_chosen);
/// `filters` are kinds of file, each with one pattern, such as "Meshes (*.stl)"; by default, just that of `start`. The
/// extension of the chosen one is added to a name that has none.
void ask_where_to_save(QWidget* parent, const QString& title, const Path& start, PathHandler on_chosen,
                       const QString& filters = "");

}  // namespace voxwright
