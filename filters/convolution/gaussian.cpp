#include "core/compute/gaussian_taps.hpp"
#include "filters/labels/label_vote.hpp"
#include "filters/plans.hpp"

namespace voxwright {

extern const Step gaussian_step{
    .name = "gaussian",
    .title = "Gaussian",
    .group = "Convolution",
    .summary = "Gaussian filter: smooth the volume and reduce noise",
    .on_masks = {Effect::keeps_kind},
    .on_labels = {Effect::adapts, "Each voxel takes the label with the highest Gaussian weight in its neighbourhood"},
    .parameters = {sigma_parameter()},
    .plan =
        [](const Invocation& given, const Header& input) {
            const auto filter = SeparableFilter::weighted_sum(gaussian_taps(given.voxels("sigma", input.grid)));
            return input.kind == Kind::labels ? plan_label_vote(input, filter) : plan_smoothing(input, filter);
        },
};

}  // namespace voxwright
