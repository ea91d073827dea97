#pragma once

#include <string>
#include <vector>

#include "core/io/dicom/dicom_frames.hpp"
#include "core/progress.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// The folder to read instead of `path`, which may be its DICOMDIR; empty for a single image.
Path dicom_folder_of(const Path& path);

/// The files in a folder and its subfolders that begin like DICOM.
std::vector<Path> dicom_files_under(const Path& folder);

/// What a folder and its subfolders hold.
struct DicomFolder {
    struct Damaged {
        std::string cause;
        DicomRemains remains;
    };

    /// Those of the images, without segmentations.
    std::vector<DicomFrame> frames;
    std::vector<Path> segmentations;
    std::vector<Damaged> damaged;
    Warnings warnings;

    /// `files` are all that lie under the folder.
    static DicomFolder read(const Path& folder, const std::vector<Path>& files, const Progress& progress);

    /// Throws if a damaged file may belong to the series with this UID, or may be the volume that was meant if the user
    /// named none. Otherwise it returns `warnings`, with one more if a file is damaged.
    [[nodiscard]] Warnings checked_warnings(const std::string& series, bool is_named) const;

    /// Makes a message printable, and removes patient IDs from it. Scanners put them in file names, which errors quote,
    /// and errors end up in reports.
    [[nodiscard]] std::string anonymous(const std::string& message) const;
};

/// The same for the IDs of some frames.
std::string without_patients(const std::string& message, const std::vector<DicomFrame>& frames);

}  // namespace voxwright
