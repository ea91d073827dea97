#include "core/compute/map.hpp"
#include "core/compute/reduce.hpp"
#include "core/pipeline/sample.hpp"
#include "core/pipeline/step.hpp"
#include "filters/volume/arithmetic.hpp"

namespace voxwright {

namespace {

void mask_with(const Run& run, double fill) {
    with_type(run.input.type, [&]<typename T>(T) {
        join_voxels(run.device, {{"volume/mask.cl"}}, run.input, *run.other, run.output, static_cast<T>(fill));
    });
}

void mask_with_lowest(Sweep& sweep) {
    const double fill = finite_range(sweep.input).low;
    sweep.findings["fill"] = {fill};
    sweep.input.transform_with(*sweep.other, sweep.output, {},
                               [&](const Slab&, const Block& input, const Block& mask, const Block& output) {
                                   mask_with({sweep.device, input, output, &mask}, fill);
                               });
}

Plan plan_mask(const Invocation& given, const Header& input) {
    std::optional<double> fill = given.level("fill");
    if (!fill && input.kind != Kind::intensity) fill = 0;
    const bool is_border = given.word("border") == "true";
    Plan plan{.output = input, .in_place = true};
    plan.narrows_sample = SampleFlags::not_masked | (is_border ? SampleFlags::within_border : 0);
    plan.output.sample.is_masked = true;
    plan.output.sample.has_masked_border |= is_border;
    if (!fill) {
        plan.scratch_bytes = range_scratch_bytes;
        plan.sweep = mask_with_lowest;
        plan.uses_global_statistics = true;
        return plan;
    }
    const double value = nearest_in(input.type, *fill);
    if (input.kind != Kind::intensity && value < 0) throw UsageError("the fill of a mask or labels cannot be negative");
    if (input.kind == Kind::mask && value > 1) plan.output.kind = Kind::labels;
    plan.halo = Index3{};
    plan.run = [value](Run& run) { mask_with(run, value); };
    return plan;
}

}  // namespace

extern const Step mask_step{
    .name = "mask",
    .title = "Mask",
    .group = "Volume",
    .summary =
        "Keep the voxels where another volume is not zero; histograms and the volume fraction then refer to them",
    .on_masks = {Effect::keeps_kind, "The fill is 0 by default, and a fill above 1 gives labels"},
    .on_labels = {Effect::keeps_kind, "The fill is 0 by default"},
    .parameters = {{"with", "The mask", NameType{.or_file = true}, "Mask"},
                   {"fill", "The value for the other voxels; by default, the volume's lowest", LevelType{}},
                   {"border", "Whether particles at the mask's edge count as touching the border",
                    ChoiceType{{"true", "false"}, "false"}, "Its edge is a border"}},
    .plan = plan_mask,
};

}  // namespace voxwright
