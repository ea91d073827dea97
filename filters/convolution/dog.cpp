#include <algorithm>

#include "core/compute/gaussian_taps.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

Plan plan_dog(const Invocation& given, const Header& input) {
    const Vector3 sigma = given.voxels("sigma", input.grid);
    const Vector3 wider = sigma * given.number("ratio");
    if (const double most = glm::compMax(wider); most > 64) {
        throw UsageError("ratio times sigma is {:.4g} voxels, but the limit is 64", most);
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
    .summary = "Difference of Gaussians: a band-pass filter that keeps details of one size",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {sigma_parameter(),
                   {"ratio", "The ratio of the second Gaussian's sigma to the first's",
                    NumberType{.initial = 1.6, .usual = 5}}},
    .plan = plan_dog,
};

}  // namespace voxwright
