#include "core/compute/gaussian_taps.hpp"

#include <cmath>

namespace voxwright {

namespace {

int halo_of(double sigma) {
    return static_cast<int>(std::floor(4 * sigma + 0.5));
}

/// A moment of the sampled Gaussian: the sum of offset^power times the Gaussian at that offset.
double moment(double sigma, int power) {
    double sum = power == 0 ? 1 : 0;
    for (int offset = 1; offset <= halo_of(sigma); ++offset) {
        sum += 2 * std::pow(offset, power) * std::exp(-0.5 * std::pow(offset / sigma, 2));
    }
    return sum;
}

template <typename Factor>
std::vector<float> sampled(double sigma, Factor factor) {
    std::vector<float> taps;
    for (int offset = -halo_of(sigma); offset <= halo_of(sigma); ++offset) {
        taps.push_back(
            static_cast<float>(factor(offset) * (offset == 0 ? 1 : std::exp(-0.5 * std::pow(offset / sigma, 2)))));
    }
    return taps;
}

}  // namespace

std::array<std::vector<float>, 3> gaussian_taps(const Vector3& sigma) {
    const auto along = [](double width) {
        return sampled(width, [share = 1 / moment(width, 0)](int) { return share; });
    };
    return {along(sigma[0]), along(sigma[1]), along(sigma[2])};
}

std::vector<float> derivative_taps(double sigma, int order) {
    if (halo_of(sigma) <= 1) return order == 1 ? std::vector{-0.5F, 0.0F, 0.5F} : std::vector{1.0F, -2.0F, 1.0F};
    const double second = moment(sigma, 2);
    if (order == 1) return sampled(sigma, [&](int offset) { return offset / second; });
    const double variance = second / moment(sigma, 0);
    const double response = (moment(sigma, 4) - variance * second) / 2;
    return sampled(sigma, [&](int offset) { return (offset * offset - variance) / response; });
}

}  // namespace voxwright
