#pragma once

#include "filters/editing/area.hpp"

namespace voxwright {

/// Watershed from two seeds within one connected piece. It floods the distance from the surface, which is lowered where
/// `values` are darker than the piece's mean, so the cut follows a neck or a dark seam. `values` may be null. Returns
/// the side of the second seed, or nothing if no neck parts them. The piece's box must hold some background around it.
std::optional<Area> cut_at_neck(Device& device, const Area& piece, const Vector3& spacing, const Block* values,
                                const std::array<Index3, 2>& seeds);

}  // namespace voxwright
