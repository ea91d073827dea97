#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/scratch_file.hpp"
#include "core/volume.hpp"

namespace voxwright {

/// The DICOM files that a volume was read from. It holds nothing about the patient: a writer reads that from the files.
struct DicomSource {
    struct Image {
        Path file;
        /// Counted from 0.
        int frame = 0;
    };

    std::vector<Image> images;
    /// The UID of the patient space that positions refer to; empty if the files state none.
    std::string frame_of_reference;
    /// Whether it is a SEG or an RTSTRUCT, which was made for one scan.
    bool is_segmentation = false;
};

std::shared_ptr<const DicomSource> dicom_source_of_images(std::vector<DicomSource::Image> images);

/// Each frame has a `file`, and an `index` in it.
template <typename Frames>
std::shared_ptr<const DicomSource> dicom_source_of(const Frames& frames) {
    std::vector<DicomSource::Image> images;
    images.reserve(frames.size());
    for (const auto& frame : frames) images.push_back({frame.file, frame.index});
    return dicom_source_of_images(std::move(images));
}

/// Adds a warning if the file `name` is a SEG or an RTSTRUCT whose frame of reference is not the scan's.
void check_frame_of_reference(const std::string& name, const Header& file, const Header& scan, Warnings& warnings);

/// The grid of the scan as it is stored, also if `header` is that of a subvolume or of a cropped or resampled result.
Grid whole_scan_grid(const Header& header);

}  // namespace voxwright
