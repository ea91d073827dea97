#pragma once

#include <string_view>

#include "filters/morphology/centred_chords.hpp"

namespace voxwright {

/// The sum over the axes of an offset's share of the radius, which for a ball is squared. It is 1 on the surface.
double gauge_of(const Index3& offset, const Vector3& radius, bool is_ball);

/// A ball, a diamond or a cross, as far as it lies within `halo`.
CentredChords chords_of_shape(std::string_view shape, const Vector3& radius, const Index3& halo);

/// Four flat ellipses whose sum is nearly a ball. All hold the x axis, and cut the plane of y and z along its axes and
/// diagonals. Together they have about three chords for each voxel of the radius, where the ball has three times its
/// square.
std::vector<CentredChords> ellipses_of_round(const Vector3& radius);

}  // namespace voxwright
