#include "filters/segmentation/intervals.hpp"

#include "filters/segmentation/masks.hpp"

namespace voxwright {

void count_intervals(Device& device, const Block& input, const std::vector<ValueRange>& intervals,
                     const Block& output) {
    const std::int64_t lanes = lanes_for(device, input.type);
    const std::int64_t vectors = input.padded_voxels() / lanes;
    with_type(input.type, [&]<typename T>(T) {
        std::vector<std::array<T, 2>> bounds;
        bounds.reserve(intervals.size());
        for (const ValueRange& interval : intervals) bounds.push_back(values_between<T>(interval.low, interval.high));
        device.launch_each(Program{{"segmentation/intervals.cl"}}.define("INPUT", input.type).define("LANES", lanes),
                           "count_intervals", vectors,
                           {input.buffer, output.buffer, vectors, device.upload(bounds), narrow(std::ssize(bounds))});
    });
}

}  // namespace voxwright
