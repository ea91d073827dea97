#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Corrects gantry tilt and uneven slice spacing. `positions` holds the first voxel of each slice, sorted along the
/// slice normal. If they are not evenly spaced along the normal, the slices are interpolated onto a regular grid, or
/// kept as they are if `regrids` is false. A warning says which. A gap of more than twice the usual step is filled with
/// the lowest value, unless `thicknesses`, which has none or one for each slice, shows that the slices there are
/// thicker.
std::unique_ptr<Reader> on_even_grid(std::unique_ptr<Reader> stored, const std::vector<Vector3>& positions,
                                     bool regrids, const Progress& progress,
                                     const std::vector<double>& thicknesses = {});

/// Interpolates `count` slices from the first to the last of an even grid. Both must have two slices or more.
std::unique_ptr<Reader> with_slices(std::unique_ptr<Reader> even, std::int64_t count, const Progress& progress);

}  // namespace voxwright
