#include "app/engine/precompile.hpp"

#include "app/cli/commands.hpp"
#include "app/engine/device_check.hpp"
#include "app/engine/preview/layer_stager.hpp"

namespace voxwright::cli {

void precompile_command(const Options& options) {
    const std::optional<VoxelType> type = voxel_type_named(options.input);
    if (!type) throw UsageError("'{}' is no voxel type.", options.input);
    Device device(usable_devices(options.device).devices.front());
    const auto show = [&](const DeviceVolume& volume) {
        if (volume.header.kind == Kind::intensity) {
            Staging().intensity(device, volume);
        } else {
            Staging().labels(device, volume);
        }
    };
    precompile(device, *type, show);
}

}  // namespace voxwright::cli
