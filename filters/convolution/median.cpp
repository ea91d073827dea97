#include <algorithm>

#include "core/compute/reduce.hpp"
#include "filters/convolution/median_network.hpp"
#include "filters/labels/label_vote.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

/// Beyond this, a network's values no longer fit the registers.
constexpr std::int64_t most_neighbours_for_network = 125;

/// A GPU compares two voxels of 16 bits at once, and no more of 8.
VoxelType at_least_16_bits(VoxelType type) {
    if (bytes_per_voxel(type) > 1) return type;
    return type == VoxelType::uint8 ? VoxelType::uint16 : VoxelType::int16;
}

Stencil median_stencil(const Index3& radius, VoxelType type) {
    Stencil stencil{.halo = radius, .between = at_least_16_bits(type)};
    if (stencil.neighbours() <= most_neighbours_for_network) {
        stencil.rows = 4;
        stencil.program = {.files = {"common/words.cl", "convolution/median_network.cl"},
                           .generated = median_network(radius, stencil.rows)};
        stencil.cost = 10 * static_cast<double>(stencil.neighbours());
        return stencil;
    }
    const bool fits_bit_planes = std::ranges::max(radius) <= 4;
    stencil.program = Program{{"convolution/median_search.cl"}}.define("FITS_BIT_PLANES", fits_bit_planes ? 1 : 0);
    stencil.cost = static_cast<double>(16 * bytes_per_voxel(type) * stencil.neighbours());
    if (fits_bit_planes) {
        stencil.gpu_width = stencil.rows = 8;
        stencil.gpu_slices = 4;
        stencil.gpu_group_size = 256;
    }
    return stencil;
}

Plan plan_median(const Invocation& given, const Header& input) {
    const Index3 radius = whole_voxels(given.voxels("radius", input.grid));
    if (input.kind == Kind::labels) return plan_label_vote(input, radius);
    Plan plan = plan_stencil(input, median_stencil(radius, input.type));
    if (input.kind != Kind::mask || std::ranges::max(radius) <= 1) return plan;

    // The mean of zeros and ones rounds to their majority, but a file may hold a mask of another value.
    const SeparableFilter mean = box_mean(radius);
    plan.scratch_bytes = [mean, type = input.type, own = plan.scratch_bytes](const Device& device, const Index3& size) {
        return std::max({own(device, size), mean.scratch_bytes(device, type, size), range_scratch_bytes(device, size)});
    };
    plan.run = [mean, own = plan.run](Run& run) {
        const bool is_binary = run.input.type == VoxelType::uint8 && finite_range(run.device, run.input).high <= 1;
        is_binary ? mean.apply(run.device, run.input, run.output) : own(run);
    };
    return plan;
}

}  // namespace

extern const Step median_step{
    .name = "median",
    .title = "Median",
    .group = "Convolution",
    .summary = "Median filter: denoise while preserving edges, using the median of a box around each voxel",
    .keywords = "noise, despeckle",
    .on_masks = {Effect::keeps_kind},
    .on_labels = {Effect::adapts, "Each voxel takes the most frequent label in the box"},
    .parameters = {{"radius", "The radius of the box", LengthType{.largest = 16, .usual = 4}}},
    .plan = plan_median,
};

}  // namespace voxwright
