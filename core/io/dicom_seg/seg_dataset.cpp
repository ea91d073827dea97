#include "core/io/dicom_seg/seg_dataset.hpp"

#include <algorithm>
#include <cmath>

#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmfg/fgfracon.h>
#include <dcmtk/dcmfg/fgpixmsr.h>
#include <dcmtk/dcmfg/fgplanor.h>
#include <dcmtk/dcmfg/fgplanpo.h>
#include <dcmtk/dcmiod/cielabutil.h>
#include <dcmtk/dcmseg/segdoc.h>
#include <dcmtk/dcmseg/segment.h>
#include <fmt/format.h>

#include "core/io/dicom_seg/attributes.hpp"
#include "core/io/dicom_seg/planes.hpp"
#include "core/io/dicom_seg/segment_description.hpp"

namespace voxwright::seg {

namespace {

void require(const OFCondition& outcome) {
    if (outcome.bad()) throw Error("DCMTK failed to make the segmentation ({})", outcome.text());
}

/// A decimal string has at most 16 characters.
std::string decimal(double value) {
    std::string text;
    for (int digits = 12; text.empty() || text.size() > 16; --digits)
        text = fmt::format("{:.{}g}", value + 0.0, digits);
    return text;
}

std::string new_uid() {
    std::array<char, 100> uid{};
    return dcmGenerateUniqueIdentifier(uid.data(), SITE_INSTANCE_UID_ROOT);
}

void add_segment(DcmSegmentation& document, const LabelName& name) {
    // The code that 3D Slicer gives a segment of unknown type.
    const CodeSequenceMacro tissue("85756007", "SCT", "Tissue");
    DcmSegment* created = nullptr;
    require(DcmSegment::create(created, "Segment", tissue, tissue, DcmSegTypes::SAT_SEMIAUTOMATIC, "Voxwright"));
    std::unique_ptr<DcmSegment> segment(created);
    std::array<double, 3> lab{};
    IODCIELabUtil::rgb2DicomLab(lab[0], lab[1], lab[2], name.colour[0], name.colour[1], name.colour[2]);
    const auto word = [](double value) {
        return static_cast<Uint16>(std::clamp<long>(std::lround(value), 0, UINT16_MAX));
    };
    require(segment->setRecommendedDisplayCIELabValue(word(lab[0]), word(lab[1]), word(lab[2])));
    Uint16 number = 0;
    require(document.addSegment(segment.get(), number));
    static_cast<void>(segment.release());
}

void add_geometry(DcmSegmentation& document, const Grid& grid) {
    FGPixelMeasures measures;
    require(measures.setPixelSpacing(decimal(grid.spacing[1]) + '\\' + decimal(grid.spacing[0])));
    require(measures.setSliceThickness(decimal(slice_distance(grid))));
    require(measures.setSpacingBetweenSlices(decimal(slice_distance(grid))));
    require(document.addForAllFrames(measures));
    FGPlaneOrientationPatient orientation;
    const glm::dmat3& axes = grid.axes;
    require(orientation.setImageOrientationPatient(decimal(axes[0].x), decimal(axes[0].y), decimal(axes[0].z),
                                                   decimal(axes[1].x), decimal(axes[1].y), decimal(axes[1].z)));
    require(document.addForAllFrames(orientation));

    const std::string organisation = new_uid();
    IODMultiframeDimensionModule& dimensions = document.getDimensions();
    require(dimensions.addDimensionIndex(DCM_ReferencedSegmentNumber, organisation, DCM_SegmentIdentificationSequence,
                                         "Segment Number"));
    require(dimensions.addDimensionIndex(DCM_ImagePositionPatient, organisation, DCM_PlanePositionSequence,
                                         "Image Position Patient"));
}

/// dcmseg writes all modules, with a placeholder frame for each segment. It would hold every frame in memory twice, and
/// before DCMTK 3.6.9 it misplaces the bits of frames whose size is no multiple of 8.
void write_modules(DcmItem& dataset, const Grid& grid, const std::vector<Segment>& segments) {
    std::array<Uint8, 16> placeholder{};
    DcmSegmentation* created = nullptr;
    require(DcmSegmentation::createBinarySegmentation(created, 1, placeholder.size(),
                                                      {"Voxwright", "Voxwright", "0", VOXWRIGHT_VERSION},
                                                      {"1", "SEGMENTATION", "", ""}));
    const std::unique_ptr<DcmSegmentation> document(created);
    require(document->getSeries().setSeriesNumber("1000"));
    require(document->getSeries().setSeriesDescription("Voxwright segmentation"));
    // This and the study's UID stay only if the source lacks them.
    require(document->getFrameOfReference().setFrameOfReferenceUID(new_uid()));
    for (const Segment& segment : segments) add_segment(*document, segment.name);
    add_geometry(*document, grid);
    FGPlanePosPatient position;
    require(position.setImagePositionPatient("0", "0", "0"));
    FGFrameContent content;
    require(content.setDimensionIndexValues(1, 0));
    for (std::size_t number = 1; number <= segments.size(); ++number)
        require(document->addFrame(placeholder.data(), static_cast<Uint16>(number), {&position, &content}));
    document->setCheckFGOnWrite(false);
    document->setCheckDimensionsOnWrite(false);
    require(document->writeDataset(dataset));
    dataset.findAndDeleteElement(DCM_PixelData);
    dataset.findAndDeleteElement(DCM_PerFrameFunctionalGroupsSequence);
}

void describe_frame(DcmItem& groups, const SegFrame& frame, const Grid& grid, const SourceImages& source) {
    const auto number = static_cast<Uint16>(frame.segment + 1);
    source.add_derivation(groups, grid, frame.slice);
    require(append_item(groups, DCM_FrameContentSequence)
                .putAndInsertString(DCM_DimensionIndexValues, fmt::format("{}\\{}", number, frame.slice + 1).c_str()));
    const Vector3 position = grid.position_of(centre_of({0, 0, frame.slice}));
    require(append_item(groups, DCM_PlanePositionSequence)
                .putAndInsertOFStringArray(
                    DCM_ImagePositionPatient,
                    fmt::format("{}\\{}\\{}", decimal(position.x), decimal(position.y), decimal(position.z))));
    require(
        append_item(groups, DCM_SegmentIdentificationSequence).putAndInsertUint16(DCM_ReferencedSegmentNumber, number));
}

}  // namespace

std::unique_ptr<DcmFileFormat> seg_without_pixels(const Grid& grid, const std::vector<Segment>& segments,
                                                  const std::vector<SegFrame>& frames, bool may_overlap,
                                                  SourceImages& source, const Progress& progress) {
    auto file = std::make_unique<DcmFileFormat>();
    DcmDataset& dataset = *file->getDataset();
    write_modules(dataset, grid, segments);

    // The scan's own character set stays where it can, so that an archive finds the same bytes in the patient's name.
    const auto is_ascii = [](const Segment& segment) {
        return std::ranges::all_of(segment.name.name + segment.name.tags,
                                   [](unsigned char byte) { return byte < 128; });
    };
    const bool is_utf8 = !std::ranges::all_of(segments, is_ascii) && source.convert_to_utf8();
    source.add_context(dataset);
    const std::vector<DcmItem*> items = items_of(&dataset, DCM_SegmentSequence);
    for (std::size_t i = 0; i < segments.size(); ++i) describe_segment(*items.at(i), segments[i].name, is_utf8);

    require(dataset.putAndInsertUint16(DCM_Columns, static_cast<Uint16>(grid.size[0])));
    require(dataset.putAndInsertUint16(DCM_Rows, static_cast<Uint16>(grid.size[1])));
    require(dataset.putAndInsertOFStringArray(DCM_NumberOfFrames, std::to_string(frames.size())));
    require(dataset.putAndInsertString(DCM_SegmentsOverlap, may_overlap ? "UNDEFINED" : "NO"));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        progress.advance(static_cast<double>(i) / static_cast<double>(frames.size()));
        describe_frame(append_item(dataset, DCM_PerFrameFunctionalGroupsSequence), frames[i], grid, source);
    }
    return file;
}

}  // namespace voxwright::seg
