#include <algorithm>
#include <cmath>

#include "filters/separable_plan.hpp"

namespace voxwright {

namespace {

using Operator = SeparableFilter (*)(const Index3& radius);
constexpr Operator dilation = SeparableFilter::maximum;
constexpr Operator erosion = SeparableFilter::minimum;

Plan plan_morphology(const Invocation& given, const Header& input, const std::vector<Operator>& operators) {
    const Vector3 wanted = given.voxels("radius", input.grid);
    Index3 radius{};
    for (int axis = 0; axis < 3; ++axis) radius[axis] = std::llround(std::floor(wanted[axis] + 1e-6));

    std::vector<SeparableFilter> filters;
    std::ranges::transform(operators, std::back_inserter(filters), [&](Operator make) { return make(radius); });
    Plan plan = plan_separable(input, filters);
    if (radius == Index3{}) plan.warnings.emplace_back("the element comes to one voxel");
    return plan;
}

Step morphology_step(std::string name, std::string title, std::string summary, const std::vector<Operator>& operators) {
    return {
        .name = std::move(name),
        .title = std::move(title),
        .group = "Morphology",
        .summary = std::move(summary),
        .parameters = {{"radius", "How far the element reaches from its centre", LengthType{}},
                       {"shape", "The shape of the element", ChoiceType{{"box"}, "box"}}},
        .plan = [operators](const Invocation& given,
                            const Header& input) { return plan_morphology(given, input, operators); },
    };
}

}  // namespace

extern const Step dilate_step =
    morphology_step("dilate", "Dilate", "Grow bright regions: each voxel takes the highest value near it", {dilation});
extern const Step erode_step =
    morphology_step("erode", "Erode", "Shrink bright regions: each voxel takes the lowest value near it", {erosion});
extern const Step open_step = morphology_step(
    "open", "Open", "Remove bright details smaller than the element: erode, then dilate", {erosion, dilation});
extern const Step close_step = morphology_step(
    "close", "Close", "Fill dark details smaller than the element: dilate, then erode", {dilation, erosion});

}  // namespace voxwright
