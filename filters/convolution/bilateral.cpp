#include <bit>
#include <numbers>

#include "core/compute/gaussian_taps.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

/// The factor that turns a squared distance into the base-2 logarithm of a Gaussian weight.
std::int32_t factor_for(double sigma) {
    return std::bit_cast<std::int32_t>(static_cast<float>(-std::numbers::log2e / (2 * sigma * sigma)));
}

Plan plan_bilateral(const Invocation& given, const Header& input) {
    const Vector3 sigma = given.voxels("sigma", input.grid);
    const auto taps = gaussian_taps(sigma);
    Stencil stencil{.program = {{"convolution/power_of_two.cl", "convolution/bilateral.cl"}},
                    .table = {factor_for(given.number("range"))}};
    for (int axis = 0; axis < 3; ++axis) {
        stencil.halo[axis] = std::ssize(taps.at(axis)) / 2;
        stencil.table.push_back(stencil.halo[axis] > 0 ? factor_for(sigma[axis]) : 0);
    }
    stencil.cost = 20 * static_cast<double>(stencil.neighbours());
    Plan plan = plan_stencil(input, stencil);
    plan.output.kind = Kind::intensity;
    return plan;
}

}  // namespace

extern const Step bilateral_step{
    .name = "bilateral",
    .title = "Bilateral",
    .group = "Convolution",
    .summary = "Bilateral filter: denoise while preserving edges, by averaging nearby voxels with similar values",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {{"sigma", "The spatial standard deviation", LengthType{.largest = 8, .usual = 2, .notch = 0.1}},
                   {"range", "The standard deviation in intensity, which sets how similar values must be",
                    NumberType{.initial = 50, .least = 1e-15, .most = 1e15}}},
    .plan = plan_bilateral,
};

}  // namespace voxwright
