#include "filters/labels/label_morphology.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/compute/map.hpp"
#include "filters/labels/label_groups.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

/// See nearest_label.cl for the method.
class NearestLabels {
public:
    NearestLabels(const Element& element, const Vector3& spacing) : element_(element) {
        Index3 costs{};
        for (int axis = 0; axis < 3; ++axis)
            costs[axis] = std::llround(0x1p16 * std::min(std::pow(spacing[axis] / glm::compMin(spacing), 2), 1e8));
        const std::int64_t unit = std::gcd(costs[0], std::gcd(costs[1], costs[2]));
        for (std::int64_t& cost : costs) cost /= unit;
        cost_along_x_ = costs[0];
        // With the usual spacings, sums over the longest gaps fit 32 bits, in which a GPU is much quicker.
        if (std::ranges::max(costs) < 1 << 12) cost_type_ = VoxelType::int32;
        const auto step = [](std::int64_t voxels) { return static_cast<std::int16_t>(voxels); };
        for (const auto& [start, length] : element.dilation_chords()) {
            chords_.push_back({costs[1] * start[1] * start[1] + costs[2] * start[2] * start[2], step(start[0]),
                               step(start[0] + length - 1), step(start[1]), step(start[2])});
        }
        std::ranges::sort(chords_, {}, &RankedChord::cost);
    }

    /// The blocks must differ.
    void apply(Device& device, const Block& labels, const Block& grown) const {
        const Block is_in_reach = allocate_block(device, VoxelType::uint8, labels.box);
        const Block is_labelled{grown.buffer, VoxelType::uint8, labels.box};
        map_voxels(device, {{"labels/label_indicator.cl"}}, labels, is_labelled, 0);
        element_.apply(device, Operator::dilate, is_labelled, is_in_reach);

        const Program program = Program{{"segmentation/bits.cl", "labels/nearest_label.cl"}}
                                    .define("INPUT", labels.type)
                                    .define("COST", cost_type_);
        const std::int32_t words_per_row = narrow(divide_up(labels.size()[0], 32));
        const std::int64_t words = words_per_row * labels.rows();
        const std::int64_t voxels = labels.padded_voxels();
        const Buffer gaps = device.allocate(2 * voxels);
        device.launch_each(program, "pack_labelled", words,
                           {labels.buffer, labels.shape(), words_per_row, words, grown.buffer});
        device.launch_each(program, "measure_gaps", voxels / 16,
                           {grown.buffer, words_per_row, narrow(labels.pitch() / 16), voxels / 16, gaps});
        device.launch_each(program, "take_nearest", voxels,
                           {labels.buffer, gaps, is_in_reach.buffer, labels.shape(), voxels, device.upload(chords_),
                            narrow(std::ssize(chords_)), cost_along_x_, grown.buffer},
                           15.0 * static_cast<double>(chords_.size()));
    }

    [[nodiscard]] std::int64_t scratch_bytes(const Device& device, const Index3& size) const {
        constexpr std::int64_t rounding = 512;
        return round_up(block_bytes(VoxelType::uint8, size), 256) +
               std::max(element_.scratch_for_one(device, size, false),
                        block_bytes(VoxelType::uint16, size) + 16 * std::ssize(chords_) + rounding);
    }

private:
    /// The `Chord` of nearest_label.cl.
    struct RankedChord {
        std::int64_t cost;
        std::int16_t first, last, dy, dz;
    };

    Element element_;
    std::vector<RankedChord> chords_;
    std::int64_t cost_along_x_ = 1;
    VoxelType cost_type_ = VoxelType::int64;
};

/// A voxel keeps its label if the element covers no other value, that is, if the minimum equals the maximum.
void erode_labels(Device& device, const Element& element, const Block& labels, const Block& eroded, bool yields) {
    const Block highest = allocate_block(device, labels.type, labels.box);
    element.apply(device, Operator::dilate_mirrored, labels, highest);
    element.apply(device, Operator::erode, labels, eroded);
    join_voxels(device, {{"labels/label_agreement.cl"}}, labels, highest, eroded, yields ? 1 : 0);
}

Plan plan_on_labels(const Header& input, const Element& element, int applications) {
    check_label_type(input);
    if (!element.is_flat()) throw Error("labels need a flat element, not a cone or an element with heights");
    const Index3& halo = element.halo();
    return {.output = input,
            .halo = Index3{applications * halo[0], applications * halo[1], applications * halo[2]},
            .scratch_bytes =
                [element, type = input.type](const Device& device, const Index3& size) {
                    return round_up(block_bytes(type, size), 256) + element.scratch_for_one(device, size, true);
                },
            .warnings = element.warnings()};
}

void close_labels(const Element& element, const NearestLabels& nearest, Run& run) {
    Device& device = run.device;
    const Block grown = allocate_block(device, run.input.type, run.input.box);
    nearest.apply(device, run.input, grown);
    device.copy(run.input.buffer, run.output.buffer, run.input.bytes());
    Index3 clearance = element.halo();
    // A disconnected element could lie in the dilations of two labels at once.
    for (std::int64_t& length : clearance) length *= element.is_from_file() ? 2 : 1;
    const LabelGroups groups(device, run.input, clearance);
    groups.for_each([&](const Block& members, const std::array<std::int32_t, 4>& first) {
        element.apply_both(device, Operator::dilate, members, members);
        const std::int64_t vectors = members.padded_voxels() / 16;
        device.launch_each(groups.program(), "add_closing", vectors,
                           {members.buffer, members.shape(), first, run.input.buffer, grown.buffer, run.output.buffer,
                            run.output.shape(), vectors});
    });
}

}  // namespace

Plan plan_label_dilation(const Header& input, const Element& element) {
    Plan plan = plan_on_labels(input, element, 1);
    const NearestLabels nearest(element, input.grid.spacing);
    plan.scratch_bytes = [nearest](const Device& device, const Index3& size) {
        return nearest.scratch_bytes(device, size);
    };
    plan.run = [nearest](Run& run) { nearest.apply(run.device, run.input, run.output); };
    return plan;
}

Plan plan_label_erosion(const Header& input, const Element& element) {
    Plan plan = plan_on_labels(input, element, 1);
    plan.run = [element](Run& run) { erode_labels(run.device, element, run.input, run.output, true); };
    return plan;
}

Plan plan_label_opening(const Header& input, const Element& element) {
    Plan plan = plan_on_labels(input, element, 2);
    plan.run = [element](Run& run) {
        // An opening lies within its label, so the dilations of the eroded labels never meet.
        erode_labels(run.device, element, run.input, run.output, false);
        element.apply(run.device, Operator::dilate, run.output, run.output);
        join_voxels(run.device, {{"labels/label_agreement.cl"}}, run.input, run.input, run.output, 0);
    };
    return plan;
}

Plan plan_label_closing(const Header& input, const Element& element) {
    Plan plan = plan_on_labels(input, element, 2);
    const NearestLabels nearest(element, input.grid.spacing);
    plan.scratch_bytes = [element, nearest, type = input.type](const Device& device, const Index3& size) {
        return block_bytes(type, size) + LabelGroups::scratch_bytes(type, size) +
               std::max(nearest.scratch_bytes(device, size), element.scratch_for_both(device, Operator::dilate, size));
    };
    plan.run = [element, nearest](Run& run) { close_labels(element, nearest, run); };
    return plan;
}

}  // namespace voxwright
