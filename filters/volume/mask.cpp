#include "core/compute/map.hpp"
#include "core/compute/reduce.hpp"
#include "core/pipeline/step.hpp"
#include "filters/volume/arithmetic.hpp"

namespace voxwright {

namespace {

void mask_with(const Run& run, double fill) {
    with_type(run.input.type, [&]<typename T>(T) {
        join_voxels(run.device, {{"mask.cl"}}, run.input, *run.other, run.output, static_cast<T>(fill));
    });
}

void mask_with_lowest(Sweep& sweep) {
    const double fill = finite_range(sweep.input).low;
    sweep.findings["fill"] = {fill};
    sweep.input.visit_with(*sweep.other, {}, [&](const Slab& slab, const Block& input, const Block& mask) {
        const Block output = sweep.output.blank(input.box);
        mask_with({sweep.device, input, output, &mask}, fill);
        sweep.output.put(output, slab);
    });
}

Plan plan_mask(const Invocation& given, const Header& input) {
    const std::optional<double> fill = given.level("fill");
    if (!fill)
        return {.output = input,
                .in_place = true,
                .scratch_bytes = range_scratch_bytes,
                .sweep = mask_with_lowest,
                .surveys = true};
    return {
        .output = input, .reach = Index3{}, .in_place = true, .run = [value = nearest_in(input.type, *fill)](Run& run) {
            mask_with(run, value);
        }};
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
