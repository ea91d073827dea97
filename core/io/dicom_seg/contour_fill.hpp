#pragma once

#include <span>
#include <vector>

#include "core/io/dicom_seg/planes.hpp"
#include "core/io/dicom_seg/segment_layers.hpp"

namespace voxwright::seg {

/// A closed polygon in patient space.
using Contour = std::vector<Vector3>;

/// Adds the voxels whose centres lie within `extent` along `normal`, and inside the contours of one plane by the
/// even-odd rule. An edge from one voxel centre to another was traced through a mask's outermost voxels, so it includes
/// those.
void fill_contours(std::span<const Contour* const> contours, const Vector3& normal, const Extent& extent,
                   const Grid& grid, std::vector<Run>& runs, RunBudget& budget);

}  // namespace voxwright::seg
