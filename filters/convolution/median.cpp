#include <algorithm>

#include "filters/labels/label_vote.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

Plan plan_median(const Invocation& given, const Header& input) {
    const Index3 radius = whole_voxels(given.voxels("radius", input.grid));
    if (input.kind == Kind::labels) return plan_label_vote(input, radius);
    Stencil stencil{.program = {{"convolution/median.cl"}}, .halo = radius, .between = input.type};
    const bool by_network = std::ranges::max(stencil.halo) <= 1;
    stencil.program.define("BY_NETWORK", by_network ? 1 : 0);
    stencil.cost = by_network ? 300 : static_cast<double>(16 * bytes_per_voxel(input.type) * stencil.neighbours());
    return plan_stencil(input, stencil);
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
