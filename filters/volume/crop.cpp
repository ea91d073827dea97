#include <algorithm>
#include <cmath>

#include "filters/plans.hpp"

namespace voxwright {

namespace {

/// The voxels of a subvolume whose centres lie within a region.
Box box_within(const Header& subvolume, const Region& region) {
    const Vector3 low = subvolume.placement.from_original(region.low);
    const Vector3 high = subvolume.placement.from_original(region.high);
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        box.origin[axis] = std::max<std::int64_t>(std::llround(std::ceil(low[axis])), 0);
        box.size[axis] =
            std::min<std::int64_t>(std::llround(std::ceil(high[axis])), subvolume.grid.size[axis]) - box.origin[axis];
        if (box.size[axis] < 1) throw Error("the box lies outside the part of the scan that is open");
    }
    return box;
}

Plan plan_crop(const Invocation& given, const Header& input) {
    const Header whole = input.numbered();
    const Box numbered = given.box(whole.grid.size);
    const Box box = input.numbering ? box_within(input, whole.region_of(numbered, false)) : numbered;
    Plan plan{.output = input.regridded(box.size, {.offset = centre_of(box.origin)}), .resources = {.passes = 1}};
    plan.keeps_values = true;
    if (input.numbering)
        plan.output.numbering = {numbered.size,
                                 whole.regridded(numbered.size, {.offset = centre_of(numbered.origin)}).placement};
    plan.sweep = [box](Sweep& sweep) {
        const auto needed = [&](const Slices& slices) { return Slices{box.origin[2] + slices.first, slices.count}; };
        sweep.output.fill_from(sweep.input, needed, [&](const Slab& slab, const Block& block, const Block& part) {
            copy_part(sweep.device, block, {box.origin[0], box.origin[1], block.place_of(needed(slab))[0]}, part);
        });
    };
    return plan;
}

}  // namespace

extern const Step crop_step{
    .name = "crop",
    .title = "Crop",
    .group = "Volume",
    .summary = "Crop the volume to a box, which keeps its position in space",
    .on_masks = {Effect::keeps_kind},
    .on_labels = {Effect::keeps_kind},
    .parameters = box_parameters(),
    .plan = plan_crop,
};

}  // namespace voxwright
