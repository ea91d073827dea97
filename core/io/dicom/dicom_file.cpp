#include "core/io/dicom/dicom_file.hpp"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcstack.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_attributes.hpp"

namespace voxwright {

namespace {

bool start_dcmtk() {
    OFLog::configure(OFLogger::OFF_LOG_LEVEL);
    // Software that does not know an attribute passes it on with the type UN.
    dcmEnableUnknownVRConversion.set(OFTrue);
    DcmRLEDecoderRegistration::registerCodecs();
    DJDecoderRegistration::registerCodecs();
    DJLSDecoderRegistration::registerCodecs();
    return dcmDataDict.isDictionaryLoaded();
}

void require_dcmtk() {
    // Without its dictionary DCMTK misreads implicit VR files.
    static const bool ready = start_dcmtk();
    if (!ready) throw Error("DCMTK's data dictionary is missing; reinstall DCMTK, or set DCMDICTPATH");
}

/// DCMTK takes any bytes for a dataset, so a file without a preamble is known by its first attributes: they begin in
/// group 2 or 8, ascend, and are short.
bool begins_with_attributes(std::string_view start) {
    constexpr std::uint32_t longest_value = 1024;
    constexpr int enough = 4;
    std::uint32_t last_tag = 0;
    int count = 0;
    for (; count < enough && start.size() >= 12; ++count) {
        const auto group = little_endian_at<std::uint16_t>(start, 0);
        const auto element = little_endian_at<std::uint16_t>(start, 2);
        const std::uint32_t tag = std::uint32_t{group} << 16 | element;
        if (tag <= last_tag || (count == 0 && ((group != 2 && group != 8) || element > 0xff))) return false;
        last_tag = tag;
        const DcmVR type(std::string(start.substr(4, 2)).c_str());
        const bool is_long = type.isStandard() && type.usesExtendedLengthEncoding();
        const std::uint32_t length = type.isStandard() && !is_long
                                         ? little_endian_at<std::uint16_t>(start, 6)
                                         : little_endian_at<std::uint32_t>(start, is_long ? 8 : 4);
        if (length == DCM_UndefinedLength) return count > 0;
        if (length > longest_value || (element == 0 && length != 4)) return false;
        start.remove_prefix(std::min<std::size_t>(start.size(), (is_long ? 12 : 8) + length));
    }
    return count >= 2;
}

std::string sop_class_of(DcmFileFormat& file) {
    OFString kind;
    if (file.getMetaInfo()->findAndGetOFString(DCM_MediaStorageSOPClassUID, kind).bad() || kind.empty())
        file.getDataset()->findAndGetOFString(DCM_SOPClassUID, kind);
    return kind;
}

}  // namespace

bool has_dicom_preamble(std::string_view start) {
    return start.size() >= dicom_prefix_bytes && start.substr(dicom_preamble_bytes, 4) == "DICM";
}

bool looks_like_dicom(std::string_view start) {
    return has_dicom_preamble(start) || begins_with_attributes(start);
}

std::unique_ptr<DcmFileFormat> load_dicom(const Path& path) {
    require_dcmtk();
    auto file = std::make_unique<DcmFileFormat>();
    if (file->loadFile(path.c_str()).bad())
        throw Error("the DICOM file '{}' is cut off or damaged", path.filename().string());
    return file;
}

void drop_impossible_values(DcmFileFormat& file, const Path& path) {
    std::error_code ignored;
    const std::uintmax_t bytes = std::filesystem::file_size(path, ignored);
    for (DcmItem* part : std::initializer_list<DcmItem*>{file.getMetaInfo(), file.getDataset()}) {
        bool is_damaged = false;
        for (DcmStack stack; !is_damaged && part->nextObject(stack, OFTrue).good();) {
            const auto* element = dynamic_cast<DcmElement*>(stack.top());
            is_damaged = element != nullptr && element->isLeaf() && !element->valueLoaded() &&
                         element->getLengthField() != DCM_UndefinedLength && element->getLengthField() > bytes;
        }
        if (is_damaged) part->clear();
    }
}

bool should_have_pixels(DcmFileFormat& file) {
    const std::string kind = sop_class_of(file);
    // A dose may be only histograms, and some programs keep their private data in a secondary capture.
    return file.getDataset()->card() == 0 || (dcmIsImageStorageSOPClassUID(kind.c_str()) && kind != UID_RTDoseStorage &&
                                              kind != UID_SecondaryCaptureImageStorage);
}

bool holds_segments(DcmFileFormat& file) {
    // The label map's class is newer than DCMTK's list.
    const std::string kind = sop_class_of(file);
    return kind == UID_SegmentationStorage || kind == "1.2.840.10008.5.1.4.1.1.66.7";
}

DicomRemains remains_of_dicom(const Path& path) {
    require_dcmtk();
    DcmFileFormat file;
    // DCMTK keeps what it read before the fault, of which only the last attribute may be incomplete.
    if (file.loadFile(path.c_str()).bad() && file.getDataset()->card() > 0) {
        const std::unique_ptr<DcmElement> last(file.getDataset()->remove(file.getDataset()->card() - 1));
    }
    drop_impossible_values(file, path);
    const DicomAttributes attributes(*file.getDataset(), path);
    const std::string frames = attributes.text(DCM_NumberOfFrames);
    DicomRemains remains{.is_multi_frame = !frames.empty() && frames != "1",
                         .series = attributes.text(DCM_SeriesInstanceUID),
                         .patient = attributes.utf8_text(DCM_PatientID)};
    const std::string start = read_start(path, 2 * dicom_prefix_bytes);
    const std::string kind =
        file.getDataset()->card() > 0 || file.getMetaInfo()->tagExists(DCM_TransferSyntaxUID) ? sop_class_of(file) : "";
    if (dcmFindNameOfUID(kind.c_str()) != nullptr || holds_segments(file)) {
        remains.may_be_image =
            (dcmIsImageStorageSOPClassUID(kind.c_str()) || kind == UID_RTDoseStorage) && !holds_segments(file);
    } else if (has_dicom_preamble(start)) {
        constexpr std::string_view meta_group("\2\0", 2);
        remains.may_be_image = meta_group.starts_with(start.substr(dicom_prefix_bytes, 2));
    }
    remains.may_be_image |= kind.empty() && !remains.series.empty();
    return remains;
}

}  // namespace voxwright
