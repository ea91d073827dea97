#include "core/pipeline/step.hpp"
#include "filters/segmentation/distance_map.hpp"

namespace voxwright {

namespace {

Plan plan_distance(const Invocation& /*given*/, const Header& input) {
    Plan plan{.output = input, .in_place = true, .scratch_bytes = distance_scratch_bytes, .expects_mask = true};
    plan.output.type = VoxelType::float32;
    plan.output.kind = Kind::intensity;
    plan.output.quantity = "distance";
    plan.output.is_signed = false;
    plan.output.is_inverted = false;
    plan.resources = {.bytes_per_voxel = 8, .slab_bytes_per_voxel = distance_slab_bytes, .cuts_rows = true};
    plan.sweep = [](Sweep& sweep) { map_distances(sweep.input, sweep.output); };
    return plan;
}

}  // namespace

extern const Step distance_step{
    .name = "distance",
    .title = "Distance map",
    .group = "Segmentation",
    .summary = "Euclidean distance transform: the exact distance to the nearest zero voxel, in the volume's unit",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::gives_intensities, "All labels are treated as one mask"},
    .plan = plan_distance,
};

}  // namespace voxwright
