#pragma once

#include <span>

#include "render/view.hpp"

namespace voxwright {

// Interpolation between two keyframes. `share` runs from 0 at the first to 1 at the second.

TransferFunction blended(const TransferFunction& from, const TransferFunction& to, double share);
/// Clip planes that only one keyframe has appear or disappear at the second keyframe.
Clipping blended(const Clipping& from, const Clipping& to, double share);

struct TimedCamera {
    double seconds = 0;
    Camera camera;
};

/// Interpolates a smooth path through the cameras, whose times must be strictly increasing. It starts and ends at rest.
Camera camera_at(std::span<const TimedCamera> cameras, double seconds);

}  // namespace voxwright
