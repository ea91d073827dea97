#include "core/compute/gaussian_taps.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

Plan plan_unsharp(const Invocation& given, const Header& input) {
    const auto amount = static_cast<float>(given.number("amount"));
    const auto filter = SeparableFilter::weighted_sum(gaussian_taps(given.voxels("sigma", input.grid)),
                                                      Ending{.weight = -amount, .keep = 1 + amount});
    Plan plan = plan_smoothing(input, filter);
    plan.output.kind = Kind::intensity;
    plan.overshoots = true;
    return plan;
}

}  // namespace

extern const Step unsharp_step{
    .name = "unsharp",
    .title = "Unsharp mask",
    .group = "Convolution",
    .summary = "Unsharp mask: sharpen by adding the difference between the volume and a smoothed copy",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {sigma_parameter(),
                   {"amount", "The factor by which the difference is multiplied", NumberType{.usual = 5}}},
    .plan = plan_unsharp,
};

}  // namespace voxwright
