#include "filters/labels/label_vote.hpp"

#include "core/compute/map.hpp"
#include "filters/labels/label_groups.hpp"
#include "filters/plans.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

Block weigh(Device& device, const SeparableFilter& weights, const Block& labels, bool of_background) {
    const Block indicator = allocate_block(device, VoxelType::uint8, labels.box);
    map_voxels(device, {{"labels/label_indicator.cl"}}, labels, indicator, of_background ? 1 : 0);
    Block sums = allocate_block(device, VoxelType::float32, labels.box);
    weights.apply(device, indicator, sums);
    return sums;
}

void vote_on_labels(const SeparableFilter& weights, Run& run) {
    Device& device = run.device;
    const LabelGroups groups(device, run.input, weights.radius());
    const Block most = weigh(device, weights, run.input, true);
    device.clear(run.output.buffer, run.output.bytes());
    groups.for_each([&](const Block& members, const std::array<std::int32_t, 4>& first) {
        groups.count_votes(members, weigh(device, weights, members, false), weights.radius(), first, run.output,
                           most.buffer);
    });
}

}  // namespace

Plan plan_label_vote(const Header& input, const SeparableFilter& weights) {
    if (weights.radius() == Index3{}) return plan_copy(input);
    check_label_type(input);
    return {.output = input,
            .halo = weights.radius(),
            .scratch_bytes =
                [weights, type = input.type](const Device& device, const Index3& size) {
                    const std::int64_t filters =
                        std::max(weights.scratch_bytes(device, VoxelType::uint8, size),
                                 SeparableFilter::maximum(weights.radius()).scratch_bytes(device, type, size));
                    return LabelGroups::scratch_bytes(type, size) + 9 * block_bytes(VoxelType::uint8, size) + filters;
                },
            .run = [weights](Run& run) { vote_on_labels(weights, run); }};
}

Plan plan_label_vote(const Header& input, const Index3& radius) {
    return plan_label_vote(input, SeparableFilter::weighted_sum(box_taps(radius)));
}

}  // namespace voxwright
