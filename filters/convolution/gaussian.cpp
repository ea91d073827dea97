#include "core/compute/gaussian_taps.hpp"
#include "filters/plans.hpp"

namespace voxwright {

extern const Step gaussian_step{
    .name = "gaussian",
    .title = "Gaussian",
    .group = "Convolution",
    .summary = "Denoise, or smooth, with a Gaussian",
    .parameters = {sigma_parameter()},
    .plan =
        [](const Invocation& given, const Header& input) {
            return plan_smoothing(input,
                                  SeparableFilter::weighted_sum(gaussian_taps(given.voxels("sigma", input.grid))));
        },
};

}  // namespace voxwright
