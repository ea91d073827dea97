#include "core/io/dicom_seg/rtstruct_reader.hpp"

#include <algorithm>
#include <map>

#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/io/dicom_seg/attributes.hpp"
#include "core/io/dicom_seg/contour_stacks.hpp"
#include "core/io/dicom_seg/dicom_source.hpp"
#include "core/io/dicom_seg/segment_description.hpp"
#include "core/label_colour.hpp"

namespace voxwright::seg {

namespace {

void warn_of(Warnings& warnings, std::string_view subject, const std::vector<std::string>& names) {
    if (!names.empty()) warnings.emplace_back(fmt::format("{}: {}.", subject, list_names(names)));
}

Contour points_of(DcmItem* item) {
    const std::vector<double> numbers = numbers_of(item, DCM_ContourData);
    if (numbers.size() % 3 != 0) throw Error("the points of a contour are cut off or damaged");
    Contour contour;
    for (std::size_t i = 0; i < numbers.size(); i += 3)
        contour.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2]);
    return contour;
}

class StructureSet {
public:
    explicit StructureSet(DcmItem* dataset) : character_set_(text_of(dataset, DCM_SpecificCharacterSet)) {
        for (DcmItem* item : items_of(dataset, DCM_StructureSetROISequence)) describe(item);
        // A file that is cut off between two attributes parses without an error.
        if (entries_.empty() || !dataset->tagExists(DCM_ROIContourSequence))
            throw Error("it is an RTSTRUCT without contours, or is cut off");
        for (DcmItem* item : items_of(dataset, DCM_ROIContourSequence)) add_contours(item);
        for (DcmItem* item : items_of(dataset, DCM_RTROIObservationsSequence)) {
            if (Entry* entry = referenced_by(item))
                entry->roi.name.tags =
                    terminology_tag(item, first_item(item, DCM_RTROIIdentificationCodeSequence), character_set_);
        }
    }

    /// That of the first ROI with contours.
    [[nodiscard]] std::string frame_of_reference() const {
        const auto first =
            std::ranges::find_if(entries_, [](const auto& own) { return !own.second.roi.contours.empty(); });
        return first != entries_.end() ? first->second.frame_of_reference : "";
    }

    /// The ROIs that enclose something, by rising number.
    std::vector<Roi> take_rois(Warnings& warnings) {
        const std::string space = frame_of_reference();
        std::vector<Roi> rois;
        std::vector<std::string> empty;
        std::vector<std::string> open;
        std::vector<std::string> elsewhere;
        for (auto& [number, entry] : entries_) {
            const std::string& name = entry.roi.name.name;
            if (entry.has_open_contours) open.push_back(name);
            if (entry.roi.contours.empty()) {
                if (!entry.has_open_contours) empty.push_back(name);
                continue;
            }
            if (entry.frame_of_reference != space) elsewhere.push_back(name);
            rois.push_back(std::move(entry.roi));
        }
        if (rois.empty()) throw Error("it is an RTSTRUCT without a closed contour, so it encloses no voxels");
        warn_of(warnings, "ROIs without contours were skipped", empty);
        warn_of(warnings, "Points and open contours enclose no voxels, and were skipped in", open);
        warn_of(warnings, "Some ROIs have another frame of reference than the first, and may lie in the wrong place",
                elsewhere);
        return rois;
    }

private:
    struct Entry {
        Roi roi;
        std::string frame_of_reference;
        bool has_open_contours = false;
    };

    void describe(DcmItem* item) {
        const auto number = number_of(item, DCM_ROINumber);
        if (!number || entries_.contains(*number)) throw Error("its ROIs lack distinct numbers");
        Entry& entry = entries_[*number];
        entry.frame_of_reference = text_of(item, DCM_ReferencedFrameOfReferenceUID);
        LabelName& name = entry.roi.name;
        name.label = *number >= 1 && *number <= INT32_MAX ? static_cast<std::uint32_t>(*number) : 0;
        name.name = utf8_of(item, DCM_ROIName, character_set_);
        if (name.name.empty()) name.name = fmt::format("ROI {}", *number);
        name.colour = label_colour(std::max(name.label, 1U));
    }

    Entry* referenced_by(DcmItem* item) {
        const auto number = number_of(item, DCM_ReferencedROINumber);
        const auto found = number ? entries_.find(*number) : entries_.end();
        return found != entries_.end() ? &found->second : nullptr;
    }

    void add_contours(DcmItem* item) {
        const std::vector<DcmItem*> contours = items_of(item, DCM_ContourSequence);
        if (contours.empty()) return;
        Entry* entry = referenced_by(item);
        if (entry == nullptr) throw Error("some of its contours belong to no ROI that it describes");
        if (const auto colour = numbers_of(item, DCM_ROIDisplayColor); colour.size() == 3) {
            std::ranges::transform(colour, entry->roi.name.colour.begin(),
                                   [](double part) { return static_cast<float>(std::clamp(part / 255, 0.0, 1.0)); });
        }
        for (DcmItem* contour : contours) {
            const std::string type = text_of(contour, DCM_ContourGeometricType);
            if (type != "CLOSED_PLANAR" && type != "CLOSEDPLANAR_XOR") {
                entry->has_open_contours = true;
            } else if (Contour points = points_of(contour); !points.empty()) {
                entry->roi.contours.push_back(std::move(points));
            }
        }
    }

    std::string character_set_;
    std::map<double, Entry> entries_;
};

/// How many images the file says that it was drawn on; 0 if it does not say.
std::int64_t count_of_images(DcmItem* dataset) {
    DcmItem* item = dataset;
    for (const DcmTagKey& sequence :
         {DCM_ReferencedFrameOfReferenceSequence, DCM_RTReferencedStudySequence, DCM_RTReferencedSeriesSequence})
        item = first_item(item, sequence);
    return std::ssize(items_of(item, DCM_ContourImageSequence));
}

void warn_of_lost_parts(const std::vector<Roi>& rois, const std::vector<Segment>& segments, const Grid& grid,
                        Warnings& warnings) {
    const Vector3 middle = (centre_of(grid.size) - 1.0) / 2.0;
    const auto is_outside = [&](const Vector3& point) {
        return glm::compMax(glm::abs(grid.index_of(point) - middle) - middle) > 0.6;
    };
    double points = 0;
    double outside = 0;
    std::vector<std::string> cut;
    std::vector<std::string> vanished;
    for (std::size_t i = 0; i < rois.size(); ++i) {
        const double before = outside;
        for (const Contour& contour : rois[i].contours) {
            points += static_cast<double>(contour.size());
            outside += static_cast<double>(std::ranges::count_if(contour, is_outside));
        }
        if (outside > before) cut.push_back(rois[i].name.name);
        if (segments[i].runs.empty()) vanished.push_back(rois[i].name.name);
    }
    if (outside == points && vanished.size() == rois.size()) {
        warnings.emplace_back("The contours lie wholly outside the scan.");
        return;
    }
    warn_of(warnings,
            fmt::format("{:.3g}% of the contours' points lie outside the scan, so parts are left out of",
                        100 * outside / points),
            cut);
    warn_of(warnings, "Some ROIs enclose the centre of no voxel", vanished);
}

}  // namespace

std::unique_ptr<Reader> read_rtstruct(const Path& path, const OpenOptions& options, const Progress& progress) {
    if (!options.scan_grid) {
        throw Error(
            "it is an RTSTRUCT, which holds contours and no pixels; open its scan and import it as labels (give "
            "labels:file=FILE)");
    }
    Header header{.grid = *options.scan_grid};
    if (!header.grid.oriented || !header.grid.physical)
        throw Error("its contours lie in patient space, and the scan states none; open the scan from its DICOM files");
    const auto file = load_whole(path);
    StructureSet structures(file->getDataset());
    header.dicom_source = std::make_shared<const DicomSource>(
        DicomSource{.frame_of_reference = structures.frame_of_reference(), .is_segmentation = true});
    const std::vector<Roi> rois = structures.take_rois(header.warnings);
    std::vector<Segment> segments =
        fill_rois(rois, count_of_images(file->getDataset()), header.grid, header.warnings, progress);
    warn_of_lost_parts(rois, segments, header.grid, header.warnings);
    warn_of(header.warnings, "ROIs with a number below 1 got the highest labels", number_unlabelled(segments));
    return read_in_layers(std::move(header), std::move(segments), options, progress);
}

}  // namespace voxwright::seg
