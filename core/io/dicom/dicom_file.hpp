#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/io/files/files.hpp"

class DcmFileFormat;

namespace voxwright {

/// The length of the preamble, which may hold anything, and of the "DICM" after it.
inline constexpr std::size_t dicom_preamble_bytes = 128;
inline constexpr std::size_t dicom_prefix_bytes = dicom_preamble_bytes + 4;

bool has_dicom_preamble(std::string_view start);

/// Whether a file that starts with these bytes is DICOM, with or without the preamble.
bool looks_like_dicom(std::string_view start);

/// Large values, including the pixel data, stay on disk until they are accessed.
std::unique_ptr<DcmFileFormat> load_dicom(const Path& path);

/// For a file that was read in spite of a fault: empties its header or its data set if a value in that states a length
/// beyond the file. DCMTK reads long values when they are asked for, and first allocates whatever length is stated.
void drop_impossible_values(DcmFileFormat& file, const Path& path);

/// Whether its SOP class requires pixels. A file that is cut off between two attributes shows no other fault.
bool should_have_pixels(DcmFileFormat& file);

/// Whether it is a DICOM SEG.
bool holds_segments(DcmFileFormat& file);

/// What the readable part of a damaged file says. A text is empty if the file ends before its end.
struct DicomRemains {
    /// False for a file that only begins like DICOM, or that is no image, such as a report or a segmentation.
    bool may_be_image = false;
    bool is_multi_frame = false;
    std::string series;
    std::string patient;
};

DicomRemains remains_of_dicom(const Path& path);

}  // namespace voxwright
