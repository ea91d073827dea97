#include "core/compute/gather.hpp"

#include <algorithm>

#include "core/compute/device.hpp"
#include "core/compute/program.hpp"

namespace voxwright {

std::vector<double> gather(Device& device, const Block& block, std::span<const Index3> voxels) {
    if (voxels.empty()) return {};
    std::vector<std::int64_t> offsets(voxels.size());
    std::ranges::transform(voxels, offsets.begin(), [&](const Index3& voxel) {
        const Index3 padded{block.pitch(), block.size()[1], block.size()[2]};
        return offset_of(voxel, padded) - offset_of(block.box.origin, padded);
    });
    const std::int64_t count = std::ssize(voxels);
    const Buffer places = device.upload(offsets);
    const Buffer gathered = device.allocate(count * bytes_per_voxel(block.type));
    device.launch_each(Program{{"common/gather.cl"}}.define("INPUT", block.type), "gather", count,
                       {block.buffer, places, gathered, count});
    std::vector<double> values;
    with_type(block.type, [&]<typename T>(T) {
        const std::vector<T> own = device.download<T>(gathered, count);
        values.assign(own.begin(), own.end());
    });
    return values;
}

}  // namespace voxwright
