#include <algorithm>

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
    // The mean of a mask rounds to its majority.
    if (input.kind == Kind::mask && input.type == VoxelType::uint8) return plan_smoothing(input, box_mean(radius));
    return plan_stencil(input, median_stencil(radius, input.type));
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
