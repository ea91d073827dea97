#pragma once

#include <string>
#include <vector>

#include "core/io/dicom_seg/contour_fill.hpp"

namespace voxwright::seg {

/// A region of interest of an RTSTRUCT.
struct Roi {
    LabelName name;
    std::vector<Contour> contours;
};

/// Sorts the contours into stacks of parallel planes, works out how thick each plane is, and fills them on the grid.
/// `image_count` is the number of images that the contours were drawn on, or 0 if that is unknown.
std::vector<Segment> fill_rois(const std::vector<Roi>& rois, std::int64_t image_count, const Grid& grid,
                               Warnings& warnings, const Progress& progress);

}  // namespace voxwright::seg
