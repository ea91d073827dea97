#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// `positions` are those of each slice's first voxel, in order along the slices' normal. If they do not step evenly
/// along that, the slices are interpolated onto a grid that does, or with `regrids` false kept as they are. A warning
/// tells which. A gap of more than twice the usual step is filled with the lowest value.
std::unique_ptr<Reader> on_even_grid(std::unique_ptr<Reader> stored, const std::vector<Vector3>& positions,
                                     bool regrids, const Progress& progress);

}  // namespace voxwright
