#include "app/engine/preview/drawing_device.hpp"

#include "app/engine/device_check.hpp"

namespace voxwright {

Connection connect_usable_device(const ConnectionOptions& options) {
    UsableDevices usable = usable_devices(options.device);
    Connection connection = connect_to_opengl(usable.devices, options.device_options, options.try_sharing);
    connection.warnings = std::move(usable.warnings);
    return connection;
}

}  // namespace voxwright
