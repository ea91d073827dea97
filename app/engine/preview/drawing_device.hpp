#pragma once

#include "render/interop/connection.hpp"

namespace voxwright {

struct ConnectionOptions {
    /// As for `choose_devices`.
    std::string device;
    DeviceOptions device_options;
    bool try_sharing = true;
};

/// Connects one of the `usable_devices` to the current OpenGL context.
Connection connect_usable_device(const ConnectionOptions& options);

}  // namespace voxwright
