#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "core/volume.hpp"

namespace voxwright {

void Statistics::add(VoxelType type, std::span<const std::byte> bytes) {
    with_type(type, [&]<typename T>(T) {
        Statistics running = *this;  // a local stays in registers
        for (const T voxel : voxels_in<T>(bytes)) {
            const auto value = static_cast<double>(voxel);
            if (std::isnan(value)) continue;
            running.min = std::min(running.min, value);
            running.max = std::max(running.max, value);
            running.sum += value;
        }
        *this = running;
    });
}

}  // namespace voxwright
