#include "core/compute/map.hpp"
#include "core/compute/reduce.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

namespace {

Plan plan_invert(const Invocation& /*given*/, const Header& input) {
    const bool is_mask = input.kind == Kind::mask;
    Plan plan{.output = input, .in_place = true, .scratch_bytes = range_scratch_bytes};
    if (is_mask) plan.reach = Index3{};
    plan.output.quantity = "inverted " + input.quantity;
    plan.run = [is_mask](Run& run) {
        const ValueRange range = is_mask ? ValueRange{0, 1} : finite_range(run.device, run.input);
        with_type(run.input.type, [&]<typename T>(T) {
            map_voxels(run.device, {{"invert.cl"}}, run.input, run.output,
                       std::array{static_cast<T>(range.low), static_cast<T>(range.high)});
        });
    };
    return plan;
}

}  // namespace

extern const Step invert_step{
    .name = "invert",
    .title = "Invert",
    .group = "Volume",
    .summary = "Swap 0 and 1 in a mask; elsewhere, take the lowest plus the highest value less each voxel",
    .plan = plan_invert,
};

}  // namespace voxwright
