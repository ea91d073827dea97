#include "filters/labels/label_holes.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

void fill_holes(Sweep& sweep) {
    const auto mark = [&](const Block& input, const Block& marks) {
        const std::int64_t lanes = lanes_for(sweep.device, input.type);
        const std::int64_t vectors = input.padded_voxels() / lanes;
        sweep.device.launch_each(
            Program{{"segmentation/fill_holes.cl"}}.define("INPUT", input.type).define("LANES", lanes),
            "mark_background", vectors,
            {input.buffer, marks.buffer, input.shape(), input.place_of({0, sweep.input.size()[2]}), vectors});
    };
    keep_seeded(sweep.input, mark, 6, true, sweep.output);
}

Plan plan_fill_holes(const Invocation& /*given*/, const Header& input) {
    Plan plan = input.kind == Kind::labels ? plan_label_holes(input)
                                           : Plan{.output = as_mask(input),
                                                  .in_place = true,
                                                  .scratch_bytes = seeded_scratch_bytes,
                                                  .sweep = fill_holes,
                                                  .resources = {.overlap = 1}};
    plan.keeps_fraction = plan.stays_in_region = plan.expects_segmentation = true;
    return plan;
}

}  // namespace

extern const Step fill_holes_step{
    .name = "fill-holes",
    .title = "Fill holes",
    .group = "Segmentation",
    .summary = "Fill holes: fill the background that is not connected to the border (6-connectivity)",
    .on_masks = {Effect::keeps_kind},
    .on_labels = {Effect::adapts, "Each label fills the holes that it alone encloses"},
    .plan = plan_fill_holes,
};

}  // namespace voxwright
