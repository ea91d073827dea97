#include "core/compute/map.hpp"
#include "filters/plans.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/volume/arithmetic.hpp"

namespace voxwright {

namespace {

Plan plan_treat_as(const Invocation& given, const Header& input) {
    Plan plan = plan_copy(input);
    plan.output.kind = kind_named(given.word("kind")).value_or(input.kind);
    if (plan.output.kind == Kind::mask) {
        plan.output = as_mask(input);
        plan.run = [](Run& run) { map_voxels(run.device, {{"labels/label_indicator.cl"}}, run.input, run.output, 0); };
    } else if (plan.output.kind == Kind::labels && input.type == VoxelType::float32) {
        plan.output.type = VoxelType::uint32;
        plan.run = [](Run& run) { convert_block(run.device, run.input, run.output); };
    }
    return plan;
}

}  // namespace

extern const Step treat_as_step{
    .name = "treat-as",
    .title = "Treat as",
    .group = "Volume",
    .summary =
        "Declare the volume to be intensities, a mask or labels; floats are rounded to labels, and a mask is all "
        "non-zero voxels",
    .on_masks = {Effect::gives_labels, "The result has whichever kind is requested"},
    .on_labels = {Effect::gives_labels, "The result has whichever kind is requested"},
    .parameters = {{"kind", "How later steps interpret the voxels",
                    ChoiceType{{"intensity", "mask", "labels"}, "labels"}}},
    .plan = plan_treat_as,
};

}  // namespace voxwright
