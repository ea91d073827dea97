#include "core/io/dicom_seg/dicom_source.hpp"

#include <cmath>

#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/io/dicom_seg/attributes.hpp"

namespace voxwright {

std::shared_ptr<const DicomSource> dicom_source_of_images(std::vector<DicomSource::Image> images) {
    DicomSource source{std::move(images)};
    for (DicomSource::Image& image : source.images) image.file = std::filesystem::absolute(image.file);
    if (!source.images.empty()) {
        const auto start = seg::load_until(source.images.front().file, DCM_PositionReferenceIndicator);
        source.frame_of_reference = seg::text_of(start->getDataset(), DCM_FrameOfReferenceUID);
    }
    return std::make_shared<const DicomSource>(std::move(source));
}

void check_frame_of_reference(const std::string& name, const Header& file, const Header& scan, Warnings& warnings) {
    if (!file.dicom_source || !scan.dicom_source || !file.dicom_source->is_segmentation) return;
    const std::string& own = file.dicom_source->frame_of_reference;
    const std::string& other = scan.dicom_source->frame_of_reference;
    if (own.empty() || other.empty() || own == other) return;
    warnings
        .emplace_back(
            "Its frame of reference is not the scan's, so it was made for another scan and may lie in the wrong place.")
        .file = name;
}

Grid whole_scan_grid(const Header& header) {
    Grid grid = header.original_grid();
    if (!header.numbering) return grid;
    // The numbering follows resampling, so its own scale is undone too.
    const Vector3 scale = header.numbering->placement.scale / header.placement.scale;
    grid.origin = grid.position_of(header.numbering->placement.offset - scale * (header.placement.scale - 1.0) / 2.0);
    grid.spacing *= scale;
    for (int axis = 0; axis < 3; ++axis)
        grid.size[axis] =
            std::llround(static_cast<double>(header.numbering->size[axis]) * header.placement.scale[axis]);
    return grid;
}

}  // namespace voxwright
