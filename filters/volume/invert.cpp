#include "core/compute/map.hpp"
#include "core/compute/reduce.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

namespace {

void invert_within(Device& device, const Block& input, const ValueRange& range, const Block& output) {
    with_type(input.type, [&]<typename T>(T) {
        map_voxels(device, {{"volume/invert.cl"}}, input, output,
                   std::array{static_cast<T>(range.low), static_cast<T>(range.high)});
    });
}

Plan plan_invert(const Invocation& /*given*/, const Header& input) {
    Plan plan{.output = input, .in_place = true, .scratch_bytes = range_scratch_bytes};
    plan.output.quantity = "inverted " + input.quantity;
    if (input.kind == Kind::mask) {
        plan.halo = Index3{};
        plan.confinement = Confinement::to_mask;
        plan.run = [](Run& run) { invert_within(run.device, run.input, {0, 1}, run.output); };
        return plan;
    }
    plan.uses_global_statistics = true;
    plan.sweep = [](Sweep& sweep) {
        const ValueRange range = finite_range(sweep.input);
        sweep.input.transform(sweep.output, {}, [&](const Slab&, const Block& block, const Block& output) {
            invert_within(sweep.device, block, range, output);
        });
    };
    return plan;
}

}  // namespace

extern const Step invert_step{
    .name = "invert",
    .title = "Invert",
    .group = "Volume",
    .summary = "Invert the values: each becomes minimum + maximum - value; in a mask, 0 and 1 are swapped",
    .on_masks = {Effect::adapts, "It swaps 0 and 1"},
    .on_labels = {Effect::refuses},
    .plan = plan_invert,
};

}  // namespace voxwright
