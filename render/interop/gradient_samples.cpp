#include "render/interop/gradient_samples.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

GradientSamples sample_gradients(Device& device, const DeviceVolume& volume) {
    const Block& block = volume.block;
    const std::int64_t count = std::min<std::int64_t>(voxel_count(block.size()), 1 << 19);
    std::array<float, 4> spacing{};
    std::ranges::transform(as_array(volume.header.grid.spacing), spacing.begin(),
                           [](double step) { return static_cast<float>(step); });
    const Buffer found = device.allocate(8 * count);
    device.launch_each(
        Program{{"texture/bricks.cl"}}.define("INPUT", block.type).define("LANES", lanes_for(device, block.type)),
        "sample_gradients", count, {block.buffer, block.shape(), spacing, count, found});
    auto samples = device.download<std::array<float, 2>>(found, count);
    std::erase_if(samples, [](const auto& sample) { return !std::isfinite(sample[0] + sample[1]); });
    return samples;
}

}  // namespace voxwright
