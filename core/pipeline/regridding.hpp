#pragma once

#include "core/pipeline/source.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// Plans to resample a file onto the grid of the step's input, whose voxels it does not use: linearly if the file holds
/// intensities, and else by the nearest voxel. The grids meet in patient space if both state it, unless the file
/// `lies_on_original` voxel for voxel. Beyond the file, the result is 0. Errors and warnings are clauses.
Plan plan_regridding(const SourceRef& source, const Header& input, bool lies_on_original = false);

/// Plans to resample the step's input onto another grid in the same patient space, which becomes its original grid.
/// Intensities are interpolated linearly, and get their background value beyond the input. Masks and labels take the
/// nearest voxel, and get 0. What lies outside the input's region is filled first.
Plan plan_reslicing(const Header& input, const Grid& grid);

/// The grid with further voxels on its sides, if they are needed to cover all that a file labels. Errors are clauses.
Grid extended_over(Grid grid, Reader& labels, const Progress& progress);

/// From voxel indices to patient points.
glm::dmat4 index_to_patient(const Grid& grid);

/// Whether resampling may blend its values, since they are neither labels nor a mask.
bool is_interpolated(const Header& file);

}  // namespace voxwright
