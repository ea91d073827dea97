#pragma once

#include "filters/editing/area.hpp"
#include "filters/editing/edit.hpp"

namespace voxwright {

/// The voxels of `bounds` within a polygon. `to_world` takes their indices to positions. A flat polygon holds the
/// voxels that its plane passes through, and at least one slice of the `drawn_on` grid. `candidates`
/// gives the voxels of a box that are worth testing.
Area area_of_polygon(Device& device, const shape::Polygon& polygon, const glm::dmat4& to_world, const Grid& drawn_on,
                     const Box& bounds, const std::function<Area(const Box&)>& candidates);

/// A flat polygon that covers any volume.
shape::Polygon whole_plane(const glm::dmat4& projection);
/// One whose depth is 0 in the plane through a point.
glm::dmat4 projection_along(const Vector3& normal, const Vector3& point);

}  // namespace voxwright
