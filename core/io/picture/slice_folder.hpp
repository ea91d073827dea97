#pragma once

#include "core/io/picture/picture_file.hpp"
#include "core/io/picture/skyscan_log.hpp"

namespace voxwright {

/// Pictures in a folder that may be its volume.
struct SliceSequence {
    NumberedFiles files;
    PictureKind kind = PictureKind::tiff;
    /// What `--series` selects it by: the pattern of its names, after the subfolder if it lies in one.
    std::string key;
    /// The planes of its first channel and time point.
    std::int64_t slices = 1;
    std::int64_t plane_bytes = 0;
    bool is_projections = false;
    /// The number of slices, weighted by how likely such files are the volume.
    double weight = 0;

    [[nodiscard]] bool is_one_picture() const { return slices == 1 && files.stacks.size() == 1; }
};

/// What a folder holds, with all kinds of slices weighed against each other.
struct SliceFolder {
    /// The likeliest volume comes first. Empty if the folder is left to the DICOM reader.
    std::vector<SliceSequence> sequences;
    /// Counted only as far as is needed to weigh them.
    std::int64_t dicom_slices = 0;
    bool prefers_dicom = false;
    std::vector<SkyScanLog> logs;
    /// Files of OME-XML.
    std::vector<Path> companions;
    std::vector<Path> empty_files;
};

SliceFolder survey_folder(const Path& folder);

/// Opens one file of a sequence.
Planes open_slice_file(const Path& path, PictureKind kind, const OpenOptions& options, const Palette& shared = {});

}  // namespace voxwright
