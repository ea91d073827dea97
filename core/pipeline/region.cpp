#include "core/pipeline/region.hpp"

#include "core/compute/region_rows.hpp"

namespace voxwright {

void fill_outside_region(Device& device, const Header& header, const Block& input, const Block& output, double fill) {
    if (!header.region) return device.copy(input.buffer, output.buffer, input.bytes());
    const Buffer region = RegionRows(header, input.box).upload(device);
    const std::int64_t lanes = lanes_for(device, input.type);
    const std::int64_t vectors = input.padded_voxels() / lanes;
    with_type(input.type, [&]<typename T>(T) {
        device.launch_each(Program{{"region_rows.cl", "region.cl"}}.define("INPUT", input.type).define("LANES", lanes),
                           "fill_outside", vectors,
                           {input.buffer, output.buffer, input.shape(), vectors, region, static_cast<T>(fill)});
    });
}

}  // namespace voxwright
