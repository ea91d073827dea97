#include "core/pipeline/region.hpp"

namespace voxwright {

void fill_outside_region(Device& device, const Header& header, const Block& input, const Block& output, double fill) {
    if (!header.region) return device.copy(input.buffer, output.buffer, input.bytes());
    const Vector3 low = header.placement.from_original(header.region->low);
    const Vector3 high = header.placement.from_original(header.region->high);
    const std::int32_t is_cylinder = header.region->is_cylinder ? 1 : 0;
    std::array<float, 4> centre{};
    std::array<float, 4> half_size{};
    for (int axis = 0; axis < 3; ++axis) {
        centre[axis] = static_cast<float>((low[axis] + high[axis]) / 2 - static_cast<double>(input.box.origin[axis]));
        half_size[axis] = static_cast<float>((high[axis] - low[axis]) / 2);
    }
    const std::int64_t lanes = lanes_for(device, input.type);
    const std::int64_t vectors = input.padded_voxels() / lanes;
    with_type(input.type, [&]<typename T>(T) {
        device.launch_each(Program{{"region.cl"}}.define("INPUT", input.type).define("LANES", lanes), "fill_outside",
                           vectors,
                           {input.buffer, output.buffer, input.shape(), vectors, centre, half_size, is_cylinder,
                            static_cast<T>(fill)});
    });
}

}  // namespace voxwright
