#pragma once

#include "render/interop/staging.hpp"

namespace voxwright {

/// An OpenCL device, and the route by which its results reach the textures of one OpenGL context.
struct Connection {
    std::unique_ptr<Device> device;
    Staging staging;
    /// Why the route is the host copy; empty if it is not.
    std::string reason;
    /// Of choosing the device.
    Warnings warnings;
};

/// Staging by host copy, within the limits of the current OpenGL context.
Staging staging_through_host();

/// Needs a current OpenGL context. Among the `candidates` it prefers the GPU that draws, which is the one that shares
/// the context and passes a self-test, and else takes the first.
Connection connect_to_opengl(const std::vector<DeviceInfo>& candidates, const DeviceOptions& options, bool try_sharing);

}  // namespace voxwright
