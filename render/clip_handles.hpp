#pragma once

#include "render/view.hpp"

namespace voxwright {

/// A handle in the 3D view for dragging the crop box or a clip plane.
struct ClipHandle {
    enum class Kind { side, shift, tilt };

    Kind kind = Kind::side;
    /// The index of the clip plane. For a side of the box: twice its axis, plus one at the high end.
    std::size_t index = 0;
    Vector3 position{};
};

/// The position at the given fractions of the crop box's sides.
Vector3 crop_position(const Clipping& clipping, const Grid& grid, const Vector3& shares);

std::vector<ClipHandle> clip_handles(const Clipping& clipping, const Grid& grid);

/// The handle nearest to the eye among those within `radius` pixels.
std::optional<ClipHandle> handle_near(const View& view, const Grid& grid, const Rectangle& area, Point pixel,
                                      double radius);

/// `move` is in pixels.
void drag_handle(View& view, const Grid& grid, const Rectangle& area, const ClipHandle& handle, Point move);

}  // namespace voxwright
