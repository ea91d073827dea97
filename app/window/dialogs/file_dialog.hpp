#pragma once

#include <functional>

#include <QString>
#include <QWidget>

#include "core/io/files/files.hpp"

namespace voxwright {

// These return at once, and call `on_chosen` later, unless the user cancels. `start` is a file or a folder.

using PathHandler = std::function<void(const Path&)>;

void ask_for_file(QWidget* parent, const QString& title, const Path& start, const QString& filter,
                  PathHandler on_chosen);
void ask_for_files(QWidget* parent, const QString& title, const Path& start, const QString& filter,
                   const std::function<void(const std::vector<Path>&)>& on_chosen);
void ask_for_folder(QWidget* parent, const QString& title, const Path& start, PathHandler on_chosen);

/// The further files that a chosen name stands for, such as the frames of a movie.
using FurtherFiles = std::function<std::vector<Path>(const Path&)>;

/// `filters` are kinds of file, each with one pattern, such as "Meshes (*.stl)"; by default, just that of `start`. The
/// name's ending follows the chosen one. It asks before that file or a companion is replaced.
void ask_where_to_save(QWidget* parent, const QString& title, const Path& start, PathHandler on_chosen,
                       const QString& filters = "", FurtherFiles further_files = nullptr);

/// Where this window last saved a file, or else `otherwise`.
Path last_saving_folder(const QWidget& widget, const Path& otherwise);

inline constexpr const char* volume_patterns =
    "*.nrrd *.nhdr *.nii *.nii.gz *.hdr *.mha *.mhd *.tif *.tiff *.dcm DICOMDIR *.zip zarr.json";

}  // namespace voxwright
