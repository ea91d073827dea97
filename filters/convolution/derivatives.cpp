#include <cmath>

#include "core/compute/gaussian_taps.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

/// Smooths along two axes and differentiates along the third: per voxel, or per mm where sigma is physical.
SeparableFilter derivative(const Invocation& given, const Header& input, int axis, int order, Ending ending) {
    const Vector3 sigma = given.voxels("sigma", input.grid);
    auto taps = gaussian_taps(sigma);
    taps.at(axis) = derivative_taps(sigma[axis], order);
    if (given.find<Length>("sigma")->unit != LengthUnit::voxel) {
        ending.weight = static_cast<float>(std::pow(input.grid.spacing[axis], -order));
    }
    return SeparableFilter::weighted_sum(taps, ending);
}

/// One term for each axis. An axis whose sigma is 0 is skipped, unless all are 0.
std::vector<SeparableFilter> summed_over_axes(const Invocation& given, const Header& input, int order,
                                              bool as_magnitude) {
    const Vector3 sigma = given.voxels("sigma", input.grid);
    std::vector<int> axes;
    for (int axis = 0; axis < 3; ++axis) {
        if (sigma[axis] > 0 || sigma == Vector3{}) axes.push_back(axis);
    }
    std::vector<SeparableFilter> terms;
    terms.reserve(axes.size());
    for (const int axis : axes) {
        const Ending ending{.keep = axis == axes.front() ? 0.0F : 1.0F,
                            .squares = as_magnitude ? 1 : 0,
                            .takes_root = as_magnitude && axis == axes.back() ? 1 : 0};
        terms.push_back(derivative(given, input, axis, order, ending));
    }
    return terms;
}

Plan plan_derivative(const Invocation& given, const Header& input) {
    const int axis = given.word("axis").front() - 'x';
    const std::string& order = given.word("order");
    return plan_accumulated(input, {derivative(given, input, axis, std::stoi(order), {})}, "derivative " + order, true);
}

Plan plan_gradient(const Invocation& given, const Header& input) {
    return plan_accumulated(input, summed_over_axes(given, input, 1, true), "gradient", false);
}

Plan plan_laplacian(const Invocation& given, const Header& input) {
    return plan_accumulated(input, summed_over_axes(given, input, 2, false), "laplacian", true);
}

}  // namespace

extern const Step derivative_step{
    .name = "derivative",
    .title = "Derivative",
    .group = "Convolution",
    .summary = "Gaussian derivative: smooth, and differentiate along one axis of the grid",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {{"axis", "The axis to differentiate along", ChoiceType{{"x", "y", "z"}, "x"}},
                   {"order", "The first or the second derivative", ChoiceType{{"1", "2"}, "1"}},
                   sigma_parameter()},
    .plan = plan_derivative,
};

extern const Step gradient_step{
    .name = "gradient",
    .title = "Gradient magnitude",
    .group = "Convolution",
    .summary = "Gaussian gradient magnitude: highlight edges, where the smoothed values change steeply",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {sigma_parameter()},
    .plan = plan_gradient,
};

extern const Step laplacian_step{
    .name = "laplacian",
    .title = "Laplacian of Gaussian",
    .group = "Convolution",
    .summary =
        "Laplacian of Gaussian: sum the second derivatives, which is negative in bright blobs and positive in dark "
        "ones",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {sigma_parameter()},
    .plan = plan_laplacian,
};

}  // namespace voxwright
