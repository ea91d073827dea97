#pragma once

#include <span>

#include "core/io/format.hpp"

namespace voxwright {

/// What the user is told of each SEG that is written.
inline constexpr const char* dicom_seg_notice =
    "A DICOM SEG must refer to its scan, so this file holds the patient's name and ID, and the study's identifiers.";

bool is_dicom_seg_name(const Path& path);

/// Throws unless a volume with this header can be written as a SEG. It reads no file.
void check_dicom_seg(const Path& path, const Header& header);

/// Writes one layer. It refuses at once what `check_dicom_seg` does, and a scan whose files cannot be read.
std::unique_ptr<Writer> create_dicom_seg(const Path& path, const Header& header);

/// Writes one or more layers on one grid as a binary SEG, with a segment for each label of each layer.
void write_dicom_seg(const Path& path, std::span<Reader* const> layers, const Progress& progress);

}  // namespace voxwright
