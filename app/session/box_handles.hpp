#pragma once

#include "app/session/session.hpp"

namespace voxwright {

/// The box that the selected step's intervals pick, in the original's indices, if it has such parameters.
std::optional<Region> selected_box(const Session& session);

struct BoxSide {
    int axis = 0;
    bool is_high = false;
};

/// The side of `box` that passes within `reach` pixels of a point in a slice view.
std::optional<BoxSide> side_near(const Region& box, const SliceFrame& frame, Point pixel, double reach);

/// Moves a side of the selected box to the voxel boundary nearest to `index` of the original. It keeps one voxel.
void move_side(Session& session, const BoxSide& side, const Vector3& index);

}  // namespace voxwright
