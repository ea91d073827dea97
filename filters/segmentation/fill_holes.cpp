#include "filters/labels/label_holes.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/drop_record.hpp"
#include "filters/segmentation/label_index.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/sample_counts.hpp"
#include "filters/volume/arithmetic.hpp"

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

double background_fraction(const Slabs& mask) {
    double foreground = 0;
    const LabelIndex label_index(mask);
    for (const LabelIndex::Member& member : label_index.members()) foreground += static_cast<double>(member.voxels);
    return 1 - fraction_of_sample(mask, foreground);
}

void fill_holes_unless_porous(Sweep& sweep, double most_share) {
    fill_holes(sweep);
    const double share = 1 - background_fraction(sweep.output) / background_fraction(sweep.input);
    if (!(share > most_share)) return;
    sweep.warnings.emplace_back(
        fmt::format("the holes make {:.0f}% of the background, as in a foam, so none was filled; to find the cells "
                    "instead of their walls, set the threshold's material to dark",
                    100 * share));
    sweep.input.transform(sweep.output, {}, [&](const Slab&, const Block& input, const Block& output) {
        convert_block(sweep.device, input, output);
    });
}

Plan plan_fill_holes(const Invocation& given, const Header& input) {
    Plan plan = input.kind == Kind::labels ? plan_label_holes(input)
                                           : Plan{.output = as_mask(input),
                                                  .in_place = true,
                                                  .scratch_bytes = seeded_scratch_bytes,
                                                  .sweep = fill_holes,
                                                  .resources = {.overlap = 1}};
    if (const double most_share = given.number("max-share"); most_share < 1) {
        if (input.kind != Kind::mask) throw UsageError("max-share applies only to a mask");
        plan.in_place = false;
        plan.scratch_bytes = [](const Device& device, const Index3& size) {
            return std::max(seeded_scratch_bytes(device, size), LabelIndex::scratch_bytes(size));
        };
        plan.sweep = [most_share](Sweep& sweep) { fill_holes_unless_porous(sweep, most_share); };
        plan.resources.passes = 4;
    }
    plan.sweep = keeping_drops(std::move(plan.sweep));
    plan.keeps_fraction = plan.keeps_contacts = plan.stays_in_region = plan.expects_segmentation = true;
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
    .parameters = {{"max-share", "If the holes make more than this share of a mask's background, none is filled",
                    NumberType{.most = 1, .usual = 1}, "Max fraction"}},
    .plan = plan_fill_holes,
};

}  // namespace voxwright
