#include "filters/segmentation/components.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

Plan plan_label(const Invocation& given, const Header& input) {
    return {.output = as_labels(input),
            .in_place = true,
            .keeps_fraction = true,
            .scratch_bytes = [](const Device&, const Index3& size) { return labelling_scratch_bytes(size); },
            .sweep =
                [connectivity = connectivity_of(given)](Sweep& sweep) {
                    sweep.findings["components"] = {
                        static_cast<double>(label_components(sweep.input, connectivity, sweep.output))};
                },
            .resources = {.overlap = 1},
            .stays_in_region = true,
            .expects_mask = true};
}

}  // namespace

extern const Step label_step{
    .name = "label",
    .title = "Connected components",
    .group = "Segmentation",
    .summary = "Connected components: give each connected region of non-zero voxels its own label",
    .on_masks = {Effect::gives_labels},
    .on_labels = {Effect::gives_labels, "All labels are treated as one mask, and are renumbered"},
    .parameters = {connectivity_parameter()},
    .plan = plan_label,
};

}  // namespace voxwright
