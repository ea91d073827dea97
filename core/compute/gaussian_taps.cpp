#include "core/compute/gaussian_taps.hpp"

#include <cmath>
#include <numeric>

namespace voxwright {

std::array<std::vector<float>, 3> gaussian_taps(const Vector3& sigma) {
    std::array<std::vector<float>, 3> taps;
    for (int axis = 0; axis < 3; ++axis) {
        const auto radius = static_cast<int>(std::floor(4 * sigma[axis] + 0.5));
        std::vector<double> heights;
        for (int offset = -radius; offset <= radius; ++offset) {
            heights.push_back(offset == 0 ? 1 : std::exp(-0.5 * std::pow(offset / sigma[axis], 2)));
        }
        const double sum = std::accumulate(heights.begin(), heights.end(), 0.0);
        for (const double height : heights) taps[axis].push_back(static_cast<float>(height / sum));
    }
    return taps;
}

}  // namespace voxwright
