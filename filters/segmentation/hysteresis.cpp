#include "core/error.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/intervals.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

Plan plan_hysteresis(const Invocation& given, const Header& input) {
    const auto low = given.level("low");
    const auto high = given.level("high");
    if (!low || !high) throw UsageError("give both low= and high=");
    Plan plan{.output = as_mask(input), .in_place = true, .scratch_bytes = seeded_scratch_bytes};
    if (*low > *high) plan.warnings.emplace_back("low is above high, so it is a plain threshold at low");
    plan.resources.overlap = 1;
    plan.stays_in_region = true;
    plan.confinement = Confinement::to_mask;
    plan.sweep = [low = *low, high = std::max(*low, *high), connectivity = connectivity_of(given)](Sweep& sweep) {
        const auto mark = [&](const Block& block, const Block& marks) {
            count_intervals(sweep.device, block, {{low, infinity}, {high, infinity}}, marks);
        };
        keep_seeded(sweep.input, mark, connectivity, false, sweep.output);
    };
    return plan;
}

}  // namespace

extern const Step hysteresis_step{
    .name = "hysteresis",
    .title = "Hysteresis threshold",
    .group = "Segmentation",
    .summary = "Hysteresis threshold: keep the voxels at or above low that are connected to a voxel at or above high",
    .on_masks = {Effect::gives_mask},
    .on_labels = {Effect::refuses},
    .parameters = {{"low", "The lowest value that may be kept", LevelType{.suggested = true, .bounds_undecided = true}},
                   {"high", "The lowest value that is always kept",
                    LevelType{.suggested = true, .bounds_undecided = true}},
                   connectivity_parameter()},
    .plan = plan_hysteresis,
};

}  // namespace voxwright
