#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/grid.hpp"
#include "core/histogram.hpp"
#include "core/io/files/files.hpp"

class DcmFileFormat;

namespace voxwright {

/// How a DICOM image stores its pixels.
struct DicomPixels {
    int columns = 0;
    int rows = 0;
    int bits_allocated = 0;
    int bits_stored = 0;
    int high_bit = 0;
    bool is_signed = false;
    int samples = 1;
    bool is_float = false;

    bool operator==(const DicomPixels&) const = default;
};

/// One image of a DICOM file, without its pixels.
struct DicomFrame {
    Path file;
    int index = 0;
    std::string series;
    std::string description;
    /// The patient's ID, the study's date, and the modality.
    std::array<std::string, 3> context;
    /// The instance UID, which duplicates of an image share.
    std::string instance;
    int series_number = 0;
    int instance_number = 0;
    DicomPixels pixels;
    /// Why the pixels cannot be read, or empty.
    std::string obstacle;
    std::optional<Vector3> position;
    std::optional<std::array<Vector3, 2>> orientation;
    /// The pixel spacing along a row, then along a column.
    std::optional<std::array<double, 2>> spacing;
    std::optional<double> thickness;
    double slope = 1;
    double intercept = 0;
    /// Whether a modality LUT replaces the slope and intercept.
    bool has_lut = false;
    bool has_palette = false;
    /// The inclusive range of stored values that are padding.
    std::optional<ValueRange> padding;
};

/// Whether a file that starts with these bytes is DICOM, with or without the preamble.
bool looks_like_dicom(std::string_view start);

/// Returns no frames for a file without pixels, such as a report.
std::vector<DicomFrame> read_dicom_frames(const Path& file);

/// Large values, including the pixel data, stay on disk until they are accessed.
std::unique_ptr<DcmFileFormat> load_dicom(const Path& path);

}  // namespace voxwright
