#pragma once

#include "render/view.hpp"

namespace voxwright {

/// A place in the 3D view at which the crop box or a clip plane can be dragged.
struct ClipHandle {
    enum class Kind { side, shift, tilt };

    Kind kind = Kind::side;
    /// Of the plane, or for a side twice its axis, and one more at the high end.
    std::size_t index = 0;
    Vector3 position{};
};

/// The position at some shares of the crop box's sides.
Vector3 crop_position(const Clipping& clipping, const Grid& grid, const Vector3& shares);

std::vector<ClipHandle> clip_handles(const Clipping& clipping, const Grid& grid);

/// Of those within `reach` pixels, the nearest to the eye.
std::optional<ClipHandle> handle_near(const View& view, const Grid& grid, const Rectangle& area, Point pixel,
                                      double reach);

/// `move` is in pixels.
void drag_handle(View& view, const Grid& grid, const Rectangle& area, const ClipHandle& handle, Point move);

}  // namespace voxwright
