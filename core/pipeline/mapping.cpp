#include "core/pipeline/mapping.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

Mapping Mapping::of(const glm::dmat4& map) {
    const auto column = [&](int index) {
        std::array<float, 3> own{};
        std::ranges::transform(as_array(Vector3(map[index])), own.begin(), [](double number) {
            return static_cast<float>(std::abs(number - std::round(number)) < 1e-9 ? std::round(number) : number);
        });
        return own;
    };
    return {column(3), {column(0), column(1), column(2)}};
}

}  // namespace voxwright
