#include "classify/prediction/uncertainty.hpp"

#include <algorithm>

#include "classify/prediction/prediction.hpp"

namespace voxwright {

namespace {

/// The margin between the two best logits at which the uncertainty reaches 0.
constexpr float sure_lead = 5;

Program uncertainty_program(const Device& device) {
    return Program{{"classify/uncertainty.cl"}}.define("LANES", lanes_for(device, VoxelType::float32));
}

}  // namespace

DeviceVolume uncertainty_of(Device& device, const Model& model, const DeviceVolume& scan,
                            std::span<const DeviceVolume> further) {
    DeviceVolume uncertainty{scan.header, allocate_block(device, VoxelType::uint8, scan.block.box)};
    uncertainty.header.type = VoxelType::uint8;
    const std::int64_t per_slice =
        uncertainty.block.pitch() * uncertainty.block.size()[1] / lanes_for(device, VoxelType::float32);
    std::int64_t first = 0;
    visit_scores(model, {device, scan}, as_slabs(device, further), [&](const ScoreSlab& slab) {
        device.launch_each(
            uncertainty_program(device), "margin_uncertainty", slab.count * per_slice,
            {slab.scores, slab.depth * per_slice, slab.skipped * per_slice, narrow(std::ssize(model.labels())),
             slab.scale / sure_lead, slab.count * per_slice, first * per_slice, uncertainty.block.buffer});
        first += slab.count;
    });
    return uncertainty;
}

Index3 most_uncertain_slices(Device& device, const Block& uncertainty) {
    const Index3& size = uncertainty.size();
    const std::int64_t per_row = uncertainty.pitch() / lanes_for(device, VoxelType::float32);
    const std::array<std::int64_t, 3> steps{1, per_row, per_row * size[1]};
    std::array<std::vector<std::int64_t>, 3> totals;
    for (int axis = 0; axis < 3; ++axis) totals.at(axis).resize(size[axis]);
    for (const int kept : {1, 2}) {
        const int summed = 3 - kept;
        const Buffer sums = device.allocate(4 * uncertainty.pitch() * size[kept]);
        device.launch_each(uncertainty_program(device), "sum_lines", per_row * size[kept],
                           {uncertainty.buffer, narrow(per_row), steps.at(kept), steps.at(summed), narrow(size[summed]),
                            per_row * size[kept], sums});
        const auto plane = device.download<std::uint32_t>(sums, uncertainty.pitch() * size[kept]);
        for (std::int64_t row = 0; row < size[kept]; ++row) {
            for (std::int64_t x = 0; x < size[0]; ++x) {
                totals.at(kept)[row] += plane[row * uncertainty.pitch() + x];
                totals[0][x] += plane[row * uncertainty.pitch() + x];
            }
        }
    }
    Index3 slices{};
    for (int axis = 0; axis < 3; ++axis)
        slices[axis] = std::ranges::max_element(totals.at(axis)) - totals.at(axis).begin();
    return slices;
}

}  // namespace voxwright
