#include <algorithm>

#include "core/compute/map.hpp"
#include "core/pipeline/step.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

Plan plan_threshold(const Invocation& given, const Header& input) {
    const double low = given.level("low").value_or(-infinity);
    const double high = given.level("high").value_or(infinity);
    Plan plan{.output = as_mask(input), .halo = Index3{}, .in_place = true};
    plan.run = [low, high](Run& run) {
        with_type(run.input.type, [&]<typename T>(T) {
            map_voxels(run.device, {{"segmentation/threshold.cl"}}, run.input, run.output,
                       values_between<T>(low, high));
        });
    };
    if (input.kind == Kind::intensity || low <= 0) plan.confinement = Confinement::to_mask;
    if (low > high) plan.warnings.emplace_back("low is above high, so the mask is empty");
    if (low == -infinity && high == infinity) plan.warnings.emplace_back("no bound is given, so the mask is full");
    return plan;
}

}  // namespace

extern const Step threshold_step{
    .name = "threshold",
    .title = "Threshold",
    .group = "Segmentation",
    .summary = "Threshold: make a mask of the voxels with values from low to high",
    .on_masks = {Effect::gives_mask},
    .on_labels = {Effect::gives_mask, "It selects the labels from low to high"},
    .parameters = {{"low", "The lowest value that is kept", LevelType{.suggested = true}},
                   {"high", "The highest value that is kept", LevelType{}}},
    .plan = plan_threshold,
};

}  // namespace voxwright
