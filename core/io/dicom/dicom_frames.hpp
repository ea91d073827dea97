#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/grid.hpp"
#include "core/histogram.hpp"
#include "core/io/dicom/dicom_dimensions.hpp"
#include "core/io/dicom/dicom_file.hpp"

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

/// The part of a Siemens mosaic that is one slice.
struct MosaicTile {
    int left = 0;
    int top = 0;
    int columns = 0;
    int rows = 0;
    /// Whether the file says in which direction its slices follow each other.
    bool states_direction = false;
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
    std::string stack;
    /// Its number within the stack.
    std::optional<double> slice_number;
    std::string image_type;
    std::string kernel;
    FrameCoordinates coordinates;
    /// Why the coordinates or numbers cannot be read, or empty. It matters only where positions do not sort the frames.
    std::string obstacle_to_sorting;
    DicomPixels pixels;
    std::optional<MosaicTile> tile;
    /// Why the pixels cannot be read, or empty.
    std::string obstacle;
    std::optional<Vector3> position;
    std::optional<std::array<Vector3, 2>> orientation;
    /// Whether it has an orientation, and a position of its own.
    bool is_placed = false;
    /// The pixel spacing along a row, then along a column.
    std::optional<std::array<double, 2>> spacing;
    std::optional<double> thickness;
    /// The stated spacing between slices.
    std::optional<double> nominal_step;
    double slope = 1;
    double intercept = 0;
    /// Of the rescaled values.
    std::string value_unit;
    /// Whether the file states a slope of 0, which `slope` keeps only for an emission scan.
    bool has_zero_slope = false;
    /// Whether a modality LUT replaces the slope and intercept.
    bool has_lut = false;
    bool has_palette = false;
    /// MONOCHROME1, in which the least value is white.
    bool is_inverted = false;
    /// The inclusive range of stored values that are padding.
    std::optional<ValueRange> padding;

    [[nodiscard]] int columns() const { return tile ? tile->columns : pixels.columns; }
    [[nodiscard]] int rows() const { return tile ? tile->rows : pixels.rows; }
    /// The distance to the next slice, as far as this frame tells it.
    [[nodiscard]] std::optional<double> step() const { return nominal_step ? nominal_step : thickness; }
    [[nodiscard]] Vector3 normal() const;
};

/// Returns no frames for a file without pixels, such as a report.
std::vector<DicomFrame> frames_of_dicom(DcmFileFormat& loaded, const Path& file);
std::vector<DicomFrame> read_dicom_frames(const Path& file);

}  // namespace voxwright
