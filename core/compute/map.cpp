#include "core/compute/map.hpp"

#include <algorithm>

namespace voxwright {

void map_voxels(Device& device, Program arithmetic, const Block& input, const Block& output,
                KernelArgument parameters) {
    const std::int64_t lanes = std::min(lanes_for(device, input.type), lanes_for(device, output.type));
    arithmetic.files.emplace_back("common/map.cl");
    arithmetic.define("INPUT", input.type).define("OUTPUT", output.type).define("LANES", lanes);
    const std::int64_t vectors = input.padded_voxels() / lanes;
    device.launch_each(arithmetic, "map", vectors, {input.buffer, output.buffer, vectors, parameters});
}

void join_voxels(Device& device, Program arithmetic, const Block& input, const Block& other, const Block& output,
                 KernelArgument parameters) {
    const std::int64_t lanes =
        std::min({lanes_for(device, input.type), lanes_for(device, other.type), lanes_for(device, output.type)});
    arithmetic.files.emplace_back("common/join.cl");
    arithmetic.define("INPUT", input.type)
        .define("OTHER", other.type)
        .define("OUTPUT", output.type)
        .define("LANES", lanes);
    const std::int64_t vectors = input.padded_voxels() / lanes;
    device.launch_each(arithmetic, "join", vectors, {input.buffer, other.buffer, output.buffer, vectors, parameters});
}

}  // namespace voxwright
