#include "core/io/dicom/dicom_geometry.hpp"

#include <algorithm>

#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/error.hpp"

namespace voxwright {

namespace {

void read_image_plane(const DicomAttributes& attributes, DicomFrame& frame) {
    if (const auto& at = attributes.numbers(DCM_ImagePositionPatient, 3); !at.empty())
        frame.position = Vector3{at[0], at[1], at[2]};
    const std::vector<double>& cosines = attributes.numbers(DCM_ImageOrientationPatient, 6);
    if (cosines.empty()) return;
    const Vector3 along_row{cosines[0], cosines[1], cosines[2]};
    const Vector3 along_column{cosines[3], cosines[4], cosines[5]};
    const auto unit = [](const Vector3& vector) { return without_negative_zero(glm::normalize(vector)); };
    const double area = glm::length(cross(along_row, along_column));
    if (area > 0.5 && area < 1e6) frame.orientation = {unit(along_row), unit(along_column)};
}

/// How far a frame of a reconstructed SPECT volume lies from the first. The sign of the spacing gives the direction.
std::optional<double> tomogram_offset(const DicomAttributes& attributes, const DicomFrame& frame) {
    const std::vector<double>& slices = attributes.numbers(DCM_SliceVector, frame.index + 1);
    const double slice = slices.empty() ? frame.index : slices[frame.index] - 1;
    const auto step = frame.nominal_step ? attributes.number(DCM_SpacingBetweenSlices) : frame.thickness;
    return step ? std::optional(slice * *step) : std::nullopt;
}

/// An RT Dose grid lists offsets, which count either from its first frame or from the patient's origin.
std::optional<double> dose_offset(const DicomAttributes& attributes, const DicomFrame& frame) {
    const std::vector<double>& offsets = attributes.numbers(DCM_GridFrameOffsetVector, frame.index + 1);
    return offsets.empty() ? std::nullopt : std::optional(offsets[frame.index] - offsets.front());
}

}  // namespace

void read_frame_geometry(const DicomAttributes& attributes, const DicomAttributes& detector, int count,
                         DicomFrame& frame) {
    for (const DcmTagKey& tag : {DCM_PixelSpacing, DCM_ImagerPixelSpacing}) {
        const auto between_rows = attributes.length(tag, 0);
        const auto between_columns = attributes.length(tag, 1);
        if (!between_rows || !between_columns) continue;
        frame.spacing = {*between_columns, *between_rows};
        break;
    }
    frame.nominal_step = attributes.length(DCM_SpacingBetweenSlices);
    frame.thickness = attributes.length(DCM_SliceThickness);

    const std::string type = attributes.text(DCM_ImageType);
    const bool is_reconstructed =
        type.find("RECON TOMO") != std::string::npos || type.find("RECON GATED TOMO") != std::string::npos;
    const bool is_tomogram = (is_reconstructed || !attributes.numbers(DCM_SliceVector).empty()) &&
                             !attributes.is_in_groups(DCM_ImagePositionPatient);
    read_image_plane(is_tomogram ? detector : attributes, frame);
    std::optional<double> offset;
    if (count > 1) offset = is_tomogram ? tomogram_offset(attributes, frame) : dose_offset(attributes, frame);
    if (offset && frame.orientation && (frame.position || is_tomogram))
        frame.position = without_negative_zero(frame.position.value_or(Vector3{}) + frame.normal() * *offset);
    // No scan lies so far out, and sums of such numbers would overflow.
    if (!(glm::length(frame.position.value_or(Vector3{})) < 1e12) || frame.step().value_or(0) > 1e12 ||
        (frame.spacing && std::ranges::max(*frame.spacing) > 1e12))
        throw Error("the position or spacing of '{}' is out of range", frame.file.filename().string());
    // The frames of an old multi-frame file all carry the position of the first.
    frame.is_placed = frame.position && frame.orientation &&
                      (count == 1 || offset || attributes.is_in_groups(DCM_ImagePositionPatient));
}

}  // namespace voxwright
