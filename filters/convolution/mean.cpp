#include "filters/plans.hpp"

namespace voxwright {

namespace {

Plan plan_mean(const Invocation& given, const Header& input) {
    const Index3 radius = whole_voxels(given.voxels("radius", input.grid));
    const Index3 size{2 * radius[0] + 1, 2 * radius[1] + 1, 2 * radius[2] + 1};
    // Dividing only at the end keeps the sums of integers exact.
    const auto ones = [&](int axis) { return std::vector<float>(size[axis], 1); };
    const Ending ending{.weight = 1 / static_cast<float>(voxel_count(size))};
    return plan_smoothing(input, SeparableFilter::weighted_sum({ones(0), ones(1), ones(2)}, ending));
}

}  // namespace

extern const Step mean_step{
    .name = "mean",
    .title = "Mean",
    .group = "Convolution",
    .summary = "Smooth with the mean of a box",
    .parameters = {{"radius", "How far the box reaches from its centre", LengthType{}}},
    .plan = plan_mean,
};

}  // namespace voxwright
