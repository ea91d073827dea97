#include "filters/labels/label_vote.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

Plan plan_mean(const Invocation& given, const Header& input) {
    const Index3 radius = whole_voxels(given.voxels("radius", input.grid));
    if (input.kind == Kind::labels) return plan_label_vote(input, radius);
    return plan_smoothing(input, box_mean(radius));
}

}  // namespace

extern const Step mean_step{
    .name = "mean",
    .title = "Mean",
    .group = "Convolution",
    .summary = "Mean filter: replace each voxel by the mean of a box around it",
    .on_masks = {Effect::keeps_kind},
    .on_labels = {Effect::adapts, "Each voxel takes the most frequent label in the box"},
    .parameters = {{"radius", "The radius of the box", LengthType{}}},
    .plan = plan_mean,
};

}  // namespace voxwright
