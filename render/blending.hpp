#pragma once

#include <span>

#include "render/view.hpp"

namespace voxwright {

// What lies between two keyframes, at a share of the way from the first to the second.

TransferFunction blended(const TransferFunction& from, const TransferFunction& to, double share);
/// Planes that only one of the two has switch at the second.
Clipping blended(const Clipping& from, const Clipping& to, double share);

struct TimedCamera {
    double seconds = 0;
    Camera camera;
};

/// On a smooth path through the cameras, which come by strictly rising time. It starts and ends at rest.
Camera camera_at(std::span<const TimedCamera> cameras, double seconds);

}  // namespace voxwright
