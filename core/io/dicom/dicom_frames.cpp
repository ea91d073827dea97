#include "core/io/dicom/dicom_frames.hpp"

#include <cmath>

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>

#include "core/error.hpp"
#include "core/io/raw/byte_source.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr int most_frames = 1 << 20;

bool start_dcmtk() {
    OFLog::configure(OFLogger::OFF_LOG_LEVEL);
    DcmRLEDecoderRegistration::registerCodecs();
    DJDecoderRegistration::registerCodecs();
    DJLSDecoderRegistration::registerCodecs();
    return dcmDataDict.isDictionaryLoaded();
}

/// Looks up an attribute for one frame: in its per-frame functional groups, the shared groups, or the top-level
/// dataset.
class Attributes {
public:
    Attributes(DcmItem& file, int frame) : file_(file) {
        file.findAndGetSequenceItem(DCM_PerFrameFunctionalGroupsSequence, groups_[0], frame);
        file.findAndGetSequenceItem(DCM_SharedFunctionalGroupsSequence, groups_[1]);
    }

    [[nodiscard]] std::optional<double> number(const DcmTagKey& tag, int place = 0) const {
        OFString text;
        for (DcmItem* item : {groups_[0], groups_[1], &file_}) {
            if (item != nullptr && item->findAndGetOFString(tag, text, place, item != &file_).good()) {
                return parse_number(text);
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] int whole(const DcmTagKey& tag, int otherwise) const {
        return static_cast<int>(std::clamp<double>(number(tag).value_or(otherwise), -2e9, 2e9));
    }

    [[nodiscard]] std::optional<double> length(const DcmTagKey& tag, int place = 0) const {
        const double value = std::abs(number(tag, place).value_or(0));
        return value > 0 ? std::optional(value) : std::nullopt;
    }

    [[nodiscard]] std::optional<Vector3> vector(const DcmTagKey& tag, int first = 0) const {
        const auto x = number(tag, first);
        const auto y = number(tag, first + 1);
        const auto z = number(tag, first + 2);
        return x && y && z ? std::optional(Vector3{*x, *y, *z}) : std::nullopt;
    }

private:
    DcmItem& file_;
    std::array<DcmItem*, 2> groups_{};
};

DicomPixels pixels_of(const Attributes& attributes, bool is_float) {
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

std::string obstacle_to_reading(DcmDataset& dataset, const DicomPixels& pixels) {
    OFString interpretation;
    dataset.findAndGetOFString(DCM_PhotometricInterpretation, interpretation);
    const bool is_subsampled = interpretation == "YBR_FULL_422" && !DcmXfer(dataset.getOriginalXfer()).isEncapsulated();
    if (pixels.samples < 1 || pixels.samples > 4 || is_subsampled) {
        return fmt::format("its colours are stored as {}, which is not supported", interpretation.c_str());
    }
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

void read_geometry(const Attributes& attributes, DicomFrame& frame) {
    frame.position = attributes.vector(DCM_ImagePositionPatient);
    const auto along_row = attributes.vector(DCM_ImageOrientationPatient);
    const auto along_column = attributes.vector(DCM_ImageOrientationPatient, 3);
    if (along_row && along_column && glm::length(cross(*along_row, *along_column)) > 0.5) {
        const auto unit = [](const Vector3& vector) { return without_negative_zero(glm::normalize(vector)); };
        frame.orientation = {unit(*along_row), unit(*along_column)};
        // An RT Dose grid gives the positions of its frames as offsets from the first.
        const auto first_offset = attributes.number(DCM_GridFrameOffsetVector);
        const auto offset = attributes.number(DCM_GridFrameOffsetVector, frame.index);
        if (frame.position && first_offset && offset) {
            frame.position = *frame.position -
                             without_negative_zero(unit(cross(*along_row, *along_column)) * (*first_offset - *offset));
        }
    }
    for (const DcmTagKey& tag : {DCM_ImagerPixelSpacing, DCM_PixelSpacing}) {
        const auto between_rows = attributes.length(tag, 0);
        const auto between_columns = attributes.length(tag, 1);
        if (between_rows && between_columns) frame.spacing = {*between_columns, *between_rows};
    }
    frame.thickness = attributes.length(DCM_SpacingBetweenSlices);
    if (!frame.thickness) frame.thickness = attributes.length(DCM_SliceThickness);
}

/// A file truncated between two attributes parses without error, and only lacks the pixels that its SOP class requires.
bool should_have_pixels(DcmFileFormat& file) {
    OFString kind;
    file.getMetaInfo()->findAndGetOFString(DCM_MediaStorageSOPClassUID, kind);
    return file.getDataset()->card() == 0 || kind == UID_CTImageStorage || kind == UID_MRImageStorage ||
           kind == UID_EnhancedCTImageStorage || kind == UID_EnhancedMRImageStorage;
}

}  // namespace

std::unique_ptr<DcmFileFormat> load_dicom(const Path& path) {
    // Without its dictionary DCMTK misreads implicit VR files.
    static const bool ready = start_dcmtk();
    if (!ready) throw Error("DCMTK's data dictionary is missing; reinstall DCMTK, or set DCMDICTPATH");
    auto file = std::make_unique<DcmFileFormat>();
    if (file->loadFile(path.c_str()).bad())
        throw Error("the DICOM file '{}' is cut off or damaged", path.filename().string());
    return file;
}

bool looks_like_dicom(std::string_view start) {
    using namespace std::string_view_literals;
    if (start.size() >= 132 && start.substr(128, 4) == "DICM") return true;
    // Without a preamble, a file begins with one of the first tags of group 2 or 8.
    return start.size() >= 8 && (start.starts_with("\x08\0"sv) || start.starts_with("\x02\0"sv)) && start[3] == '\0';
}

std::vector<DicomFrame> read_dicom_frames(const Path& file) {
    const auto loaded = load_dicom(file);
    DcmDataset& dataset = *loaded->getDataset();
    const Attributes common(dataset, 0);
    const int count = std::max(1, common.whole(DCM_NumberOfFrames, 1));
    const bool is_float = dataset.tagExists(DCM_FloatPixelData) || dataset.tagExists(DCM_DoubleFloatPixelData);
    const bool has_pixels = is_float || dataset.tagExists(DCM_PixelData);
    if (count > most_frames || (!has_pixels && should_have_pixels(*loaded))) {
        throw Error("the DICOM file '{}' is cut off or damaged", file.filename().string());
    }
    if (!has_pixels) return {};

    const auto text = [&](const DcmTagKey& tag) {
        OFString found;
        dataset.findAndGetOFString(tag, found);
        return found;
    };
    DicomFrame shared{.file = file,
                      .series = text(DCM_SeriesInstanceUID),
                      .description = text(DCM_SeriesDescription),
                      .context = {text(DCM_PatientID), text(DCM_StudyDate), text(DCM_Modality)},
                      .instance = text(DCM_SOPInstanceUID),
                      .series_number = common.whole(DCM_SeriesNumber, 0),
                      .instance_number = common.whole(DCM_InstanceNumber, 0),
                      .pixels = pixels_of(common, is_float),
                      .has_lut = dataset.tagExistsWithValue(DCM_ModalityLUTSequence),
                      .has_palette = text(DCM_PhotometricInterpretation) == "PALETTE COLOR"};
    shared.obstacle = obstacle_to_reading(dataset, shared.pixels);
    shared.padding = stored_padding(dataset, shared.pixels);

    if (shared.obstacle.empty())
        check_unpacked_size(1.0 * count * shared.pixels.columns * shared.pixels.rows * shared.pixels.samples *
                                shared.pixels.bits_allocated / 8,
                            file);
    std::vector<DicomFrame> frames(count, shared);
    for (int index = 0; index < count; ++index) {
        DicomFrame& frame = frames[index];
        const Attributes attributes(dataset, index);
        frame.index = index;
        frame.slope = attributes.number(DCM_RescaleSlope).value_or(attributes.number(DCM_DoseGridScaling).value_or(1));
        frame.intercept = attributes.number(DCM_RescaleIntercept).value_or(0);
        read_geometry(attributes, frame);
    }
    return frames;
}

}  // namespace voxwright
