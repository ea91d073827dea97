#include "filters/segmentation/components.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

void fill_holes(Run& run) {
    const std::int64_t lanes = lanes_for(run.device, run.input.type);
    const std::int64_t vectors = run.input.padded_voxels() / lanes;
    run.device.launch_each(Program{{"fill_holes.cl"}}.define("INPUT", run.input.type).define("LANES", lanes),
                           "mark_background", vectors,
                           {run.input.buffer, run.output.buffer, run.input.shape(), vectors});
    keep_seeded(run.device, run.output, 6, true);
}

Plan plan_fill_holes(const Invocation& /*given*/, const Header& input) {
    check_countable(input.grid.size);
    return {.output = as_mask(input),
            .in_place = true,
            .keeps_fraction = true,
            .scratch_bytes = seeded_scratch_bytes,
            .run = fill_holes};
}

}  // namespace

extern const Step fill_holes_step{
    .name = "fill-holes",
    .title = "Fill holes",
    .group = "Segmentation",
    .summary = "Fill the background that no path through faces connects to the border",
    .plan = plan_fill_holes,
};

}  // namespace voxwright
