#pragma once

#include "core/volume.hpp"

namespace voxwright::test {

/// A body of about 120 mm with several organs, around the origin, in one of two unrelated contrasts and with noise.
/// `to_body` maps the grid's patient points to those of the body.
Volume body_scan(const Header& header, bool has_second_contrast, const glm::dmat4& to_body = glm::dmat4(1.0));

glm::dmat4 rigid_motion(double degrees, const Vector3& axis, const Vector3& shift);

/// How far apart two maps take the corners of a grid, at most.
double distance_at_corners(const glm::dmat4& first, const glm::dmat4& second, const Grid& grid);

}  // namespace voxwright::test
