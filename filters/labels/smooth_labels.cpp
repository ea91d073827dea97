#include "filters/labels/smooth_labels.hpp"

#include "core/compute/gaussian_taps.hpp"
#include "core/compute/map.hpp"
#include "filters/labels/label_groups.hpp"
#include "filters/plans.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

LabelSmoother::LabelSmoother(const Vector3& sigma)
    : filters_{SeparableFilter::weighted_sum(gaussian_taps(sigma), Ending{.weight = 2}),
               SeparableFilter::weighted_sum(gaussian_taps(2.0 * sigma), Ending{.weight = -1, .keep = 1})} {}

void LabelSmoother::apply(Device& device, const Block& labels, const LabelSet& changeable, const Block& output) const {
    // Groups differ in size, so buffers of their own would each be a new allocation.
    const Buffer indicators = device.allocate(labels.padded_voxels());
    const Buffer weights = device.allocate(4 * labels.padded_voxels());
    const auto weigh = [&](const Block& members) {
        const Block indicator{indicators, VoxelType::uint8, members.box};
        map_voxels(device, {{"labels/label_indicator.cl"}}, members, indicator, 0);
        Block sums{weights, VoxelType::float32, members.box};
        SeparableFilter::accumulate(device, filters_, indicator, sums);
        return sums;
    };
    device.clear(output.buffer, output.bytes());
    {
        const LabelGroups groups(device, labels, halo());
        const Buffer most = device.allocate_cleared(4 * labels.padded_voxels());
        groups.for_each([&](const Block& members, const std::array<std::int32_t, 4>& first) {
            groups.count_votes(members, weigh(members), halo(), first, output, most);
        });
    }
    VoxelLoop(device, "labels/smooth_labels.cl", labels.type)
        .launch("settle_votes", labels.size(),
                {labels.buffer, weigh(labels).buffer, labels.shape(), changeable.upload(device), output.buffer});
}

std::int64_t LabelSmoother::scratch_bytes(const Device& device, VoxelType type, const Index3& size) const {
    return LabelGroups::scratch_bytes(type, size) + 9 * block_bytes(VoxelType::uint8, size) +
           std::max(SeparableFilter::scratch_to_accumulate(device, filters_, VoxelType::uint8, size),
                    SeparableFilter::maximum(halo()).scratch_bytes(device, type, size));
}

namespace {

Plan plan_smooth_labels(const Invocation& given, const Header& input) {
    const LabelSmoother smoother(given.voxels("sigma", input.grid));
    return {.output = as_segmentation(input),
            .halo = smoother.halo(),
            .scratch_bytes = [smoother, type = input.type](
                                 const Device& device,
                                 const Index3& size) { return smoother.scratch_bytes(device, type, size); },
            .run = [smoother, changeable = LabelSet::of(given.find<Numbers>("labels"))](
                       Run& run) { smoother.apply(run.device, run.input, changeable, run.output); },
            .expects_segmentation = true};
}

}  // namespace

extern const Step smooth_labels_step{
    .name = "smooth-labels",
    .title = "Smooth labels",
    .group = "Segmentation",
    .summary = "Smooth all labels jointly, without shrinking them or opening gaps between those that touch",
    .on_masks = {Effect::keeps_kind},
    .on_labels = {Effect::keeps_kind},
    .parameters = {{"sigma", "The size of the bumps and dents to remove",
                    LengthType{.largest = 32, .usual = 5, .notch = 0.1}},
                   {"labels", "The labels that may change; by default, all", NumbersType{.are_labels = true}}},
    .plan = plan_smooth_labels,
};

}  // namespace voxwright
