#include <algorithm>
#include <cmath>
#include <limits>

#include "core/compute/map.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The first and last value of type T from `low` to `high`. They come in the wrong order if there is none.
template <typename T>
std::array<T, 2> values_between(double low, double high) {
    if constexpr (std::is_floating_point_v<T>) {
        const auto first = static_cast<T>(low);
        const auto last = static_cast<T>(high);
        const T up = std::numeric_limits<T>::infinity();
        return {first < low ? std::nextafter(first, up) : first, last > high ? std::nextafter(last, -up) : last};
    } else {
        const double first = std::max<double>(std::ceil(low), std::numeric_limits<T>::lowest());
        const double last = std::min<double>(std::floor(high), std::numeric_limits<T>::max());
        if (first > last) return {1, 0};
        return {static_cast<T>(first), static_cast<T>(last)};
    }
}

Plan plan_threshold(const Invocation& given, const Header& input) {
    const double low = given.level("low").value_or(-infinity);
    const double high = given.level("high").value_or(infinity);
    Plan plan{.output = input, .reach = Index3{}, .in_place = true};
    plan.output.type = VoxelType::uint8;
    plan.output.kind = Kind::mask;
    plan.run = [low, high](Run& run) {
        with_type(run.input.type, [&]<typename T>(T) {
            map_voxels(run.device, {{"threshold.cl"}}, run.input, run.output, values_between<T>(low, high));
        });
    };
    if (low > high) plan.warnings.emplace_back("low is above high, so the mask is empty");
    if (low == -infinity && high == infinity) plan.warnings.emplace_back("no bound is given, so the mask is full");
    return plan;
}

}  // namespace

extern const Step threshold_step{
    .name = "threshold",
    .title = "Threshold",
    .group = "Segmentation",
    .summary = "Make a mask of the voxels from low to high",
    .parameters = {{"low", "The lowest value that is kept", LevelType{.suggested = true}},
                   {"high", "The highest value that is kept", LevelType{}}},
    .plan = plan_threshold,
};

}  // namespace voxwright
