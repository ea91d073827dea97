#include "core/compute/gaussian_taps.hpp"
#include "filters/separable_plan.hpp"

namespace voxwright {

extern const Step gaussian_step{
    .name = "gaussian",
    .title = "Gaussian",
    .group = "Convolution",
    .summary = "Smooth with a Gaussian",
    .parameters = {{"sigma", "The standard deviation", LengthType{.usual = 8, .notch = 0.1}}},
    .plan =
        [](const Invocation& given, const Header& input) {
            const auto filter = SeparableFilter::weighted_sum(gaussian_taps(given.voxels("sigma", input.grid)));
            // A single tap must not round the integers that float cannot hold.
            if (filter.radius() == Index3{}) return plan_separable(input, {});
            Plan plan = plan_separable(input, {filter});
            plan.output.kind = Kind::intensity;
            return plan;
        },
};

}  // namespace voxwright
