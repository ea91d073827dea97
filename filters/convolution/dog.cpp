#include <algorithm>

#include "core/compute/gaussian_taps.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

Plan plan_dog(const Invocation& given, const Header& input) {
    const Vector3 sigma = given.voxels("sigma", input.grid);
    const Vector3 wider = scaled(sigma, given.number("ratio"));
    if (const double most = std::ranges::max(wider); most > 64) {
        throw UsageError("ratio times sigma comes to {:.4g} voxels, and the limit is 64", most);
    }
    return plan_accumulated(input,
                            {SeparableFilter::weighted_sum(gaussian_taps(sigma), Ending{}),
                             SeparableFilter::weighted_sum(gaussian_taps(wider), Ending{.weight = -1, .keep = 1})},
                            "dog", true);
}

}  // namespace

extern const Step dog_step{
    .name = "dog",
    .title = "Difference of Gaussians",
    .group = "Convolution",
    .summary = "Keep details of one size: a Gaussian less a wider one",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {sigma_parameter(),
                   {"ratio", "How much wider the second Gaussian is", NumberType{.initial = 1.6, .usual = 5}}},
    .plan = plan_dog,
};

}  // namespace voxwright
