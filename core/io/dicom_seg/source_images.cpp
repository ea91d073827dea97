#include "core/io/dicom_seg/source_images.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/error.hpp"
#include "core/io/dicom_seg/attributes.hpp"
#include "core/io/dicom_seg/frame_layout.hpp"
#include "core/io/dicom_seg/planes.hpp"

namespace voxwright::seg {

namespace {

/// They are copied as they are. dcmseg's own import fails on a value that breaks a rule, as anonymised ones often do.
void copy_context(DcmItem& from, DcmItem& to) {
    for (const DcmTagKey& tag : {DCM_SpecificCharacterSet,
                                 DCM_PatientName,
                                 DCM_PatientID,
                                 DCM_IssuerOfPatientID,
                                 DCM_PatientBirthDate,
                                 DCM_PatientSex,
                                 DCM_PatientAge,
                                 DCM_PatientSize,
                                 DCM_PatientWeight,
                                 DCM_PatientIdentityRemoved,
                                 DCM_DeidentificationMethod,
                                 DCM_DeidentificationMethodCodeSequence,
                                 DCM_StudyInstanceUID,
                                 DCM_StudyDate,
                                 DCM_StudyTime,
                                 DCM_StudyID,
                                 DCM_StudyDescription,
                                 DCM_AccessionNumber,
                                 DCM_ReferringPhysicianName,
                                 DCM_FrameOfReferenceUID,
                                 DCM_PositionReferenceIndicator,
                                 DCM_LossyImageCompression,
                                 DCM_LossyImageCompressionRatio,
                                 DCM_LossyImageCompressionMethod}) {
        if (from.tagExistsWithValue(tag)) from.findAndInsertCopyOfElement(tag, &to);
    }
}

void put_dicom_code(DcmItem& parent, const DcmTagKey& sequence, const char* value, const char* meaning) {
    DcmItem& code = append_item(parent, sequence);
    code.putAndInsertString(DCM_CodeValue, value);
    code.putAndInsertString(DCM_CodingSchemeDesignator, "DCM");
    code.putAndInsertString(DCM_CodeMeaning, meaning);
}

/// Whether the pixels of an image are the voxels of a slice.
bool is_slice_of(const Grid& image, const Grid& grid, std::int64_t slice) {
    if (image.size[0] != grid.size[0] || image.size[1] != grid.size[1]) return false;
    const Vector3 last = centre_of(grid.size) - 1.0;
    return std::ranges::all_of(
        std::array{Vector3{}, Vector3{last.x, 0, 0}, Vector3{0, last.y, 0}}, [&](const Vector3& corner) {
            return glm::distance(image.position_of(corner), grid.position_of(corner + centre_of({0, 0, slice}))) <
                   0.1 * glm::compMin(grid.spacing);
        });
}

}  // namespace

DcmItem& append_item(DcmItem& parent, const DcmTagKey& sequence) {
    auto item = std::make_unique<DcmItem>();
    if (parent.insertSequenceItem(sequence, item.get()).bad()) throw std::logic_error("The attribute is no sequence.");
    return *item.release();
}

SourceImages::SourceImages(const Header& header) {
    std::map<Path, std::vector<int>> frames_by_file;
    for (const DicomSource::Image& image : header.dicom_source->images)
        frames_by_file[image.file].push_back(image.frame);
    for (const auto& [path, frames] : frames_by_file) {
        if (std::error_code ignored; !std::filesystem::exists(path, ignored))
            throw Error("the scan's DICOM files, which it must refer to, are no longer there");
        read_file(path, frames, header.dicom_source->is_segmentation);
    }
    if (text_of(&context_, DCM_FrameOfReferenceUID) != header.dicom_source->frame_of_reference)
        throw Error("the scan's DICOM files have changed since they were opened");
    normal_ = slice_normal(header.grid);
    const auto height = [&](const Image& image) { return dot(image.grid.origin, normal_); };
    std::ranges::stable_sort(images_, {}, height);
    std::ranges::transform(images_, std::back_inserter(heights_), height);
    check_place(header);
}

void SourceImages::read_file(const Path& path, const std::vector<int>& frames, bool is_segmentation) {
    const auto file = load_whole(path);
    DcmDataset* dataset = file->getDataset();
    if (images_.empty()) {
        copy_context(*dataset, context_);
        context_.loadAllDataIntoMemory();
        series_ = text_of(is_segmentation ? first_item(dataset, DCM_ReferencedSeriesSequence) : dataset,
                          DCM_SeriesInstanceUID);
    }
    const FrameGroups groups(*dataset);
    const bool has_frames = number_of(dataset, DCM_NumberOfFrames).value_or(1) > 1;
    for (const int frame : frames) {
        Image image{text_of(dataset, DCM_SOPClassUID), text_of(dataset, DCM_SOPInstanceUID),
                    has_frames ? std::to_string(frame + 1) : "", grid_of_frame(groups, frame)};
        image.grid.size = {word_of(dataset, DCM_Columns).value_or(0), word_of(dataset, DCM_Rows).value_or(0), 1};
        if (is_segmentation) {
            DcmItem* reference = first_item(groups.find(frame, DCM_DerivationImageSequence), DCM_SourceImageSequence);
            image = {text_of(reference, DCM_ReferencedSOPClassUID), text_of(reference, DCM_ReferencedSOPInstanceUID),
                     text_of(reference, DCM_ReferencedFrameNumber), image.grid,
                     text_of(reference, DCM_SpatialLocationsPreserved) == "YES"};
        }
        images_.push_back(std::move(image));
    }
}

void SourceImages::check_place(const Header& header) const {
    const Grid& image = images_.front().grid;
    const Grid scan = whole_scan_grid(header);
    const auto differs = [&](int axis) { return std::abs(scan.spacing[axis] / image.spacing[axis] - 1) > 0.01; };
    const double span = heights_.back() - heights_.front();
    const double distance = slice_distance(scan);
    const bool has_other_depth = span > distance / 100 && !header.numbering &&
                                 std::abs(distance * static_cast<double>(scan.size[2] - 1) - span) > 1.01 * distance;
    if ((image.physical && (differs(0) || differs(1))) || has_other_depth)
        throw Error("its spacing was changed, so it would not lie on the DICOM images; leave out the step spacing");
}

bool SourceImages::convert_to_utf8() {
    DcmDataset converted(context_);
    // Text beyond ASCII without a declared character set is nearly always Latin-1.
    if (!converted.tagExists(DCM_SpecificCharacterSet))
        converted.putAndInsertString(DCM_SpecificCharacterSet, "ISO_IR 100");
    if (converted.convertToUTF8().bad()) return false;
    context_ = converted;
    return true;
}

void SourceImages::add_context(DcmItem& dataset) const {
    DcmDataset context(context_);
    dataset.findAndDeleteElement(DCM_SpecificCharacterSet);
    copy_context(context, dataset);
    DcmItem* series = nullptr;
    std::set<std::string> listed;
    for (const Image& image : images_) {
        if (series_.empty() || image.instance.empty() || !listed.insert(image.instance).second) continue;
        if (series == nullptr) series = &append_item(dataset, DCM_ReferencedSeriesSequence);
        DcmItem& instance = append_item(*series, DCM_ReferencedInstanceSequence);
        instance.putAndInsertOFStringArray(DCM_ReferencedSOPClassUID, image.sop_class);
        instance.putAndInsertOFStringArray(DCM_ReferencedSOPInstanceUID, image.instance);
    }
    if (series != nullptr) series->putAndInsertOFStringArray(DCM_SeriesInstanceUID, series_);
}

void SourceImages::add_derivation(DcmItem& groups, const Grid& grid, std::int64_t slice) const {
    const Image& image = images_[nearest_plane(heights_, dot(grid.position_of(centre_of({0, 0, slice})), normal_))];
    if (series_.empty() || image.instance.empty()) {
        groups.insertEmptyElement(DCM_DerivationImageSequence);
        return;
    }
    DcmItem& derivation = append_item(groups, DCM_DerivationImageSequence);
    put_dicom_code(derivation, DCM_DerivationCodeSequence, "113076", "Segmentation");
    DcmItem& source = append_item(derivation, DCM_SourceImageSequence);
    source.putAndInsertOFStringArray(DCM_ReferencedSOPClassUID, image.sop_class);
    source.putAndInsertOFStringArray(DCM_ReferencedSOPInstanceUID, image.instance);
    if (!image.frame.empty()) source.putAndInsertOFStringArray(DCM_ReferencedFrameNumber, image.frame);
    source.putAndInsertString(DCM_SpatialLocationsPreserved,
                              image.has_that_grid && is_slice_of(image.grid, grid, slice) ? "YES" : "NO");
    put_dicom_code(source, DCM_PurposeOfReferenceCodeSequence, "121322", "Source image for image processing operation");
}

}  // namespace voxwright::seg
