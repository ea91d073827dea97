#include "core/compute/map.hpp"
#include "core/compute/reduce.hpp"
#include "core/pipeline/step.hpp"
#include "filters/volume/arithmetic.hpp"

namespace voxwright {

namespace {

Plan plan_mask(const Invocation& given, const Header& input) {
    const std::optional<double> fill = given.level("fill");
    Plan plan{.output = input, .in_place = true, .scratch_bytes = range_scratch_bytes};
    if (fill) plan.reach = Index3{};
    plan.run = [fill](Run& run) {
        const double value = fill ? nearest_in(run.input.type, *fill) : finite_range(run.device, run.input).low;
        if (!fill) run.findings["fill"] = {value};
        with_type(run.input.type, [&]<typename T>(T) {
            join_voxels(run.device, {{"mask.cl"}}, run.input, *run.other, run.output, static_cast<T>(value));
        });
    };
    return plan;
}

}  // namespace

extern const Step mask_step{
    .name = "mask",
    .title = "Mask",
    .group = "Volume",
    .summary = "Keep the voxels where another volume is not zero",
    .parameters = {{"with", "The mask", NameType{.or_file = true}},
                   {"fill", "The value for the other voxels; by default, the volume's lowest", LevelType{}}},
    .plan = plan_mask,
};

}  // namespace voxwright
