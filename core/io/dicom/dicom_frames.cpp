#include "core/io/dicom/dicom_frames.hpp"

#include <algorithm>
#include <cmath>

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_attributes.hpp"
#include "core/io/dicom/dicom_geometry.hpp"
#include "core/io/dicom/dicom_units.hpp"
#include "core/io/dicom/siemens_mosaic.hpp"
#include "core/io/raw/byte_source.hpp"

namespace voxwright {

namespace {

constexpr int most_frames = 1 << 20;

DicomPixels pixels_of(const DicomAttributes& attributes, bool is_float) {
    DicomPixels pixels{.columns = attributes.whole(DCM_Columns, 0),
                       .rows = attributes.whole(DCM_Rows, 0),
                       .bits_allocated = attributes.whole(DCM_BitsAllocated, 0),
                       .is_signed = attributes.whole(DCM_PixelRepresentation, 0) == 1,
                       .samples = attributes.whole(DCM_SamplesPerPixel, 1),
                       .is_float = is_float};
    pixels.bits_stored = attributes.whole(DCM_BitsStored, pixels.bits_allocated);
    pixels.high_bit = attributes.whole(DCM_HighBit, pixels.bits_stored - 1);
    return pixels;
}

std::string obstacle_to_reading(const DicomPixels& pixels) {
    if (pixels.samples < 1 || pixels.samples > 4)
        return fmt::format("its pixels have {} samples, and only 1 to 4 are supported", pixels.samples);
    if (pixels.is_float ? pixels.bits_allocated != 32 && pixels.bits_allocated != 64
                        : std::ranges::count(std::array{1, 8, 16, 32}, pixels.bits_allocated) == 0) {
        return fmt::format("its pixels have {} bits, and only 1, 8, 16 and 32 are supported", pixels.bits_allocated);
    }
    if (pixels.rows < 1 || pixels.columns < 1 || pixels.bits_stored < 1 || pixels.high_bit < pixels.bits_stored - 1 ||
        pixels.high_bit >= pixels.bits_allocated) {
        return "its description of the pixels is damaged";
    }

    return "";
}

/// Writers confuse US and SS, and implicit VR files state neither, so the pixels' signedness is used.
std::optional<double> stored_word(DcmDataset& dataset, const DcmTagKey& tag, const DicomPixels& pixels) {
    DcmElement* element = nullptr;
    std::array<std::uint8_t, 2> bytes{};
    if (dataset.findAndGetElement(tag, element).bad() || element->getLength() != bytes.size() ||
        element->getPartialValue(bytes.data(), 0, bytes.size(), nullptr, EBO_LittleEndian).bad())
        return std::nullopt;
    const int word = bytes[0] | bytes[1] << 8;
    // The sign is in the highest stored bit, whether or not the bits above repeat it.
    const int bits = word >> std::clamp(pixels.bits_stored, 1, 16) == 0 ? std::clamp(pixels.bits_stored, 1, 16) : 16;
    return pixels.is_signed && word >> (bits - 1) != 0 ? word - (1 << bits) : word;
}

std::optional<double> stored_real(DcmDataset& dataset, const DcmTagKey& single, const DcmTagKey& twice) {
    if (Float32 value = 0; dataset.findAndGetFloat32(single, value).good() && !std::isnan(value)) return value;
    if (Float64 value = 0; dataset.findAndGetFloat64(twice, value).good() && !std::isnan(value)) return value;
    return std::nullopt;
}

std::optional<ValueRange> stored_padding(DcmDataset& dataset, const DicomPixels& pixels) {
    const auto value = pixels.is_float
                           ? stored_real(dataset, DCM_FloatPixelPaddingValue, DCM_DoubleFloatPixelPaddingValue)
                           : stored_word(dataset, DCM_PixelPaddingValue, pixels);
    if (!value || pixels.samples != 1) return std::nullopt;
    const double limit =
        (pixels.is_float ? stored_real(dataset, DCM_FloatPixelPaddingRangeLimit, DCM_DoubleFloatPixelPaddingRangeLimit)
                         : stored_word(dataset, DCM_PixelPaddingRangeLimit, pixels))
            .value_or(*value);
    return ValueRange{std::min(*value, limit), std::max(*value, limit)};
}

/// What all frames of a file have in common.
DicomFrame common_frame(DcmDataset& dataset, const DicomAttributes& attributes, const Path& file, bool is_float) {
    const std::string interpretation = attributes.text(DCM_PhotometricInterpretation);
    DicomFrame frame{.file = file,
                     .series = attributes.text(DCM_SeriesInstanceUID),
                     .description = attributes.utf8_text(DCM_SeriesDescription),
                     .context = {attributes.utf8_text(DCM_PatientID), attributes.utf8_text(DCM_StudyDate),
                                 attributes.utf8_text(DCM_Modality)},
                     .instance = attributes.text(DCM_SOPInstanceUID),
                     .series_number = attributes.whole(DCM_SeriesNumber, 0),
                     .pixels = pixels_of(attributes, is_float),
                     .has_lut = dataset.tagExistsWithValue(DCM_ModalityLUTSequence),
                     .has_palette = interpretation == "PALETTE COLOR",
                     .is_inverted = interpretation == "MONOCHROME1"};
    frame.obstacle = obstacle_to_reading(frame.pixels);
    frame.padding = stored_padding(dataset, frame.pixels);
    return frame;
}

void read_rescaling(const DicomAttributes& attributes, DicomFrame& frame) {
    // A dose has only its own scaling, though some programs write a slope beside it.
    const std::optional<double> dose_scaling = attributes.number(DCM_DoseGridScaling);
    frame.slope = dose_scaling ? *dose_scaling : attributes.number(DCM_RescaleSlope).value_or(1);
    frame.intercept = dose_scaling ? 0 : attributes.number(DCM_RescaleIntercept).value_or(0);
    if (!frame.has_lut && !frame.has_palette && frame.pixels.samples == 1)
        frame.value_unit = dicom_value_unit(attributes);
    // Emission scanners scale each slice to its maximum, so there 0 means an empty slice. Elsewhere it means "not set".
    frame.has_zero_slope = !dose_scaling && !frame.has_lut && frame.slope == 0;
    const std::string& modality = frame.context.back();
    if (frame.has_zero_slope && modality != "PT" && modality != "NM") frame.slope = 1;
}

DcmItem* first_item_of(DcmDataset& dataset, const DcmTagKey& sequence) {
    DcmItem* item = nullptr;
    dataset.findAndGetSequenceItem(sequence, item);
    return item;
}

}  // namespace

Vector3 DicomFrame::normal() const {
    if (!orientation) return {0, 0, 1};
    return without_negative_zero(glm::normalize(cross((*orientation)[0], (*orientation)[1])));
}

std::vector<DicomFrame> frames_of_dicom(DcmFileFormat& loaded, const Path& file) {
    DcmDataset& dataset = *loaded.getDataset();
    const bool is_float = dataset.tagExists(DCM_FloatPixelData) || dataset.tagExists(DCM_DoubleFloatPixelData);
    const bool has_pixels = is_float || dataset.tagExists(DCM_PixelData);
    if (!has_pixels && !should_have_pixels(loaded)) return {};
    const DicomAttributes own(dataset, file);
    const int count = has_pixels ? std::max(1, own.whole(DCM_NumberOfFrames, 1)) : 0;
    const std::vector<DcmItem*> groups = items_of_sequence(dataset, DCM_PerFrameFunctionalGroupsSequence);
    if (!has_pixels || count > most_frames || (!groups.empty() && std::ssize(groups) < count))
        throw Error("the DICOM file '{}' is cut off or damaged", file.filename().string());

    const DicomFrame common = common_frame(dataset, own, file, is_float);
    const DicomPixels& pixels = common.pixels;
    if (common.obstacle.empty())
        check_unpacked_size(1.0 * count * pixels.columns * pixels.rows * pixels.samples * pixels.bits_allocated / 8,
                            file);
    const DicomAttributes shared(first_item_of(dataset, DCM_SharedFunctionalGroupsSequence), own);
    const DicomAttributes detector(first_item_of(dataset, DCM_DetectorInformationSequence), own);
    std::vector<DicomFrame> frames(count, common);
    for (int index = 0; index < count; ++index) {
        DicomFrame& frame = frames[index];
        const DicomAttributes attributes(groups.empty() ? nullptr : groups[index], shared);
        frame.index = index;
        read_rescaling(attributes, frame);
        read_frame_geometry(attributes, detector, count, frame);
        read_frame_dimensions(attributes, frame);
    }
    if (count == 1 && is_siemens_mosaic(own)) return tiles_of_mosaic(own, frames.front());
    return frames;
}

std::vector<DicomFrame> read_dicom_frames(const Path& file) {
    return frames_of_dicom(*load_dicom(file), file);
}

}  // namespace voxwright
