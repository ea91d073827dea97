#pragma once

#include <span>

#include "render/volume/shading.hpp"
#include "render/volume/target.hpp"

namespace voxwright {

/// Rays are cast in bands of this many rows.
inline constexpr int rows_per_band = 8;

void cast_rays(Shading& shading, const Rays& rays, const Pass& pass, const Target& frame, int first_band, int count);

/// What each pixel shows, counted from the top left.
std::vector<std::optional<Hit>> pick_pixels(Shading& shading, std::span<const Point> pixels);

}  // namespace voxwright
