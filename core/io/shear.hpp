#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Whether the axes are further from perpendicular than directions rounded to three decimals can be.
bool is_sheared(const Grid& grid);

/// Treats a sheared grid as slices from a tilted gantry; see `on_even_grid`. Labels are not interpolated, even where
/// only their values show that they are labels. Shear within the slices is removed first.
std::unique_ptr<Reader> without_shear(std::unique_ptr<Reader> stored, const OpenOptions& options,
                                      const Progress& progress);

}  // namespace voxwright
