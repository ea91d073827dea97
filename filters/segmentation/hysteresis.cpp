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
    check_countable(input.grid.size);
    Plan plan{.output = as_mask(input), .in_place = true, .scratch_bytes = seeded_scratch_bytes};
    if (*low > *high) plan.warnings.emplace_back("low is above high, so it is a plain threshold at low");
    plan.run = [low = *low, high = std::max(*low, *high), connectivity = connectivity_of(given)](Run& run) {
        count_intervals(run.device, run.input, {{low, infinity}, {high, infinity}}, run.output);
        keep_seeded(run.device, run.output, connectivity, false);
    };
    return plan;
}

}  // namespace

extern const Step hysteresis_step{
    .name = "hysteresis",
    .title = "Hysteresis",
    .group = "Segmentation",
    .summary = "Make a mask of the voxels from low up that are connected to one from high up",
    .parameters = {{"low", "The lowest value that may be kept", LevelType{.suggested = true, .bounds_doubt = true}},
                   {"high", "The lowest value that is always kept", LevelType{.suggested = true, .bounds_doubt = true}},
                   connectivity_parameter()},
    .plan = plan_hysteresis,
};

}  // namespace voxwright
