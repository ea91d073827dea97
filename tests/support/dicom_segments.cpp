#include "tests/support/dicom_segments.hpp"

#include <algorithm>

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcrleerg.h>
#include <dcmtk/dcmdata/dcstack.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpls/djencode.h>
#include <fmt/format.h>

#include "core/error.hpp"
#include "tests/support/dicom.hpp"

namespace voxwright::test {

namespace {

DcmTag tag_named(const std::string& keyword) {
    DcmTag tag;
    if (DcmTag::findTagFromName(keyword.c_str(), tag).bad()) throw std::logic_error("No attribute is named " + keyword);
    if (tag.getEVR() == EVR_xs) tag.setVR(EVR_US);
    return tag;
}

DcmItem& put_texts(DcmItem& item, const DicomTexts& texts) {
    for (const auto& [keyword, value] : texts)
        value.empty() ? item.findAndDeleteElement(tag_named(keyword))
                      : item.putAndInsertString(tag_named(keyword), value.c_str());
    return item;
}

DcmItem& add_item(DcmItem& parent, const DcmTagKey& sequence, const DicomTexts& texts = {}) {
    DcmItem* item = nullptr;
    parent.findOrCreateSequenceItem(sequence, item, -2);
    return put_texts(*item, texts);
}

std::string decimals_of(const std::vector<Vector3>& points) {
    std::vector<double> numbers;
    for (const Vector3& point : points) numbers.insert(numbers.end(), {point.x, point.y, point.z});
    return fmt::format("{:.6f}", fmt::join(numbers, "\\"));
}

DicomTexts image_texts(std::int64_t columns, std::int64_t rows, int bits) {
    return {{"Columns", std::to_string(columns)},
            {"Rows", std::to_string(rows)},
            {"BitsAllocated", std::to_string(bits)},
            {"BitsStored", std::to_string(bits)},
            {"HighBit", std::to_string(bits - 1)},
            {"PixelRepresentation", "0"},
            {"SamplesPerPixel", "1"},
            {"PhotometricInterpretation", "MONOCHROME2"},
            {"FrameOfReferenceUID", example_frame_of_reference}};
}

void save_example(DcmFileFormat& file, const Path& path, E_TransferSyntax syntax) {
    if (file.getDataset()->chooseRepresentation(syntax, nullptr).bad() || file.saveFile(path.c_str(), syntax).bad())
        throw Error("Cannot write '{}'.", path.string());
}

std::vector<Uint8> packed_frames(const ExampleSeg& seg) {
    std::vector<Uint8> bytes;
    std::int64_t bit = 0;
    for (const ExampleSeg::Frame& frame : seg.frames) {
        for (const int value : frame.values) {
            bytes.resize(divide_up(bit + seg.bits, 8));
            for (int i = 0; i < seg.bits; ++i, ++bit) bytes[bit / 8] |= (value >> i & 1) << bit % 8;
        }
        if (seg.packing == ExampleSeg::Packing::padded_frames) bit = round_up(bit, 8);
    }
    bytes.resize(bytes.size() + bytes.size() % 2);
    return bytes;
}

}  // namespace

void write_series(const Path& folder, const Grid& grid, const DicomTexts& texts) {
    std::filesystem::create_directories(folder);
    std::vector<Uint16> pixels(grid.size[0] * grid.size[1]);
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = static_cast<Uint16>(i % grid.size[0] * 100);
    for (std::int64_t z = 0; z < grid.size[2]; ++z) {
        DcmFileFormat file;
        DcmDataset& dataset = *file.getDataset();
        put_texts(dataset, image_texts(grid.size[0], grid.size[1], 16));
        put_texts(dataset, {{"SOPClassUID", UID_CTImageStorage},
                            {"SOPInstanceUID", fmt::format("2.25.100{}", z)},
                            {"StudyInstanceUID", "2.25.5"},
                            {"SeriesInstanceUID", "2.25.6"},
                            {"PatientName", "Invented^Ida"},
                            {"PatientID", "INV-0001"},
                            {"ImagePositionPatient", decimals_of({grid.position_of(centre_of({0, 0, z}))})},
                            {"ImageOrientationPatient", decimals_of({grid.axes[0], grid.axes[1]})},
                            {"PixelSpacing", fmt::format("{}\\{}", grid.spacing[1], grid.spacing[0])}});
        put_texts(dataset, texts);
        dataset.putAndInsertUint16Array(DCM_PixelData, pixels.data(), pixels.size());
        // The names run against the positions.
        save_example(file, folder / std::to_string(1000 - z), EXS_LittleEndianImplicit);
    }
}

std::vector<std::string> dicom_values(const Path& path, const std::string& keyword) {
    DcmFileFormat file;
    if (file.loadFile(path.c_str()).bad()) throw Error("Cannot read '{}'.", path.string());
    DcmStack found;
    file.getDataset()->findAndGetElements(tag_named(keyword), found);
    std::vector<std::string> values(found.card());
    for (std::string& value : values) dynamic_cast<DcmElement&>(*found.pop()).getOFStringArray(value);
    std::ranges::reverse(values);
    return values;
}

void write_seg(const Path& path, const ExampleSeg& seg) {
    DcmFileFormat file;
    DcmDataset& dataset = *file.getDataset();
    put_texts(dataset, image_texts(seg.columns, seg.rows, seg.bits));
    put_texts(dataset, {{"SOPClassUID", UID_SegmentationStorage},
                        {"SOPInstanceUID", "2.25.8"},
                        {"SegmentationType", "BINARY"},
                        {"NumberOfFrames", std::to_string(seg.frames.size())}});
    put_texts(dataset, seg.texts);
    for (const auto& [number, texts] : seg.segments)
        put_texts(add_item(dataset, DCM_SegmentSequence, {{"SegmentNumber", std::to_string(number)}}), texts);
    DcmItem& shared = add_item(dataset, DCM_SharedFunctionalGroupsSequence);
    put_texts(add_item(shared, DCM_PixelMeasuresSequence, {{"PixelSpacing", R"(0.5\0.25)"}}), seg.measures);
    add_item(shared, DCM_PlaneOrientationSequence, {{"ImageOrientationPatient", R"(1\0\0\0\1\0)"}});
    for (const ExampleSeg::Frame& frame : seg.frames) {
        DcmItem& groups = add_item(dataset, DCM_PerFrameFunctionalGroupsSequence);
        add_item(groups, DCM_PlanePositionSequence, {{"ImagePositionPatient", decimals_of({frame.position})}});
        if (frame.segment > 0)
            add_item(groups, DCM_SegmentIdentificationSequence,
                     {{"ReferencedSegmentNumber", std::to_string(frame.segment)}});
    }
    const std::vector<Uint8> bytes = packed_frames(seg);
    dataset.putAndInsertUint8Array(DCM_PixelData, bytes.data(), bytes.size());
    if (seg.packing == ExampleSeg::Packing::jpeg2000) {
        std::vector<std::vector<int>> frames(seg.frames.size());
        std::ranges::transform(seg.frames, frames.begin(), &ExampleSeg::Frame::values);
        put_jpeg2000(dataset, frames);
    }
    DcmRLEEncoderRegistration::registerCodecs();
    DJLSEncoderRegistration::registerCodecs();
    constexpr std::array syntaxes{EXS_LittleEndianExplicit, EXS_LittleEndianExplicit, EXS_DeflatedLittleEndianExplicit,
                                  EXS_RLELossless,          EXS_JPEGLSLossless,       EXS_JPEG2000LosslessOnly};
    save_example(file, path, syntaxes.at(static_cast<std::size_t>(seg.packing)));
}

void write_rtstruct(const Path& path, const std::vector<ExampleRoi>& rois, int image_count) {
    DcmFileFormat file;
    DcmDataset& dataset = *file.getDataset();
    put_texts(dataset, {{"SOPClassUID", UID_RTStructureSetStorage}, {"SOPInstanceUID", "2.25.9"}});
    DcmItem& series =
        add_item(add_item(add_item(dataset, DCM_ReferencedFrameOfReferenceSequence), DCM_RTReferencedStudySequence),
                 DCM_RTReferencedSeriesSequence);
    for (int i = 0; i < image_count; ++i)
        add_item(series, DCM_ContourImageSequence, {{"ReferencedSOPInstanceUID", fmt::format("2.25.100{}", i)}});
    for (const ExampleRoi& roi : rois) {
        const std::string number = std::to_string(roi.number);
        add_item(
            dataset, DCM_StructureSetROISequence,
            {{"ROINumber", number}, {"ROIName", roi.name}, {"ReferencedFrameOfReferenceUID", roi.frame_of_reference}});
        DcmItem& item = add_item(dataset, DCM_ROIContourSequence,
                                 {{"ReferencedROINumber", number}, {"ROIDisplayColor", R"(255\102\0)"}});
        for (const auto& contour : roi.contours)
            add_item(item, DCM_ContourSequence,
                     {{"ContourGeometricType", roi.type}, {"ContourData", decimals_of(contour)}});
    }
    save_example(file, path, EXS_LittleEndianImplicit);
}

std::vector<Vector3> rectangle(double left, double top, double right, double bottom, double z) {
    return {{left, top, z}, {right, top, z}, {right, bottom, z}, {left, bottom, z}};
}

}  // namespace voxwright::test
