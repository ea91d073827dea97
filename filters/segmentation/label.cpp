#include "filters/segmentation/components.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

Plan plan_label(const Invocation& given, const Header& input) {
    check_countable(input.grid.size);
    return {
        .output = as_labels(input),
        .in_place = true,
        .keeps_fraction = true,
        .scratch_bytes = [](const Device&, const Index3& size) { return labelling_scratch_bytes(size); },
        .run =
            [connectivity = connectivity_of(given)](Run& run) {
                run.findings["components"] = {1.0 * label_components(run.device, run.input, connectivity, run.output)};
            }};
}

}  // namespace

extern const Step label_step{
    .name = "label",
    .title = "Label components",
    .group = "Segmentation",
    .summary = "Number the connected components of the non-zero voxels",
    .parameters = {connectivity_parameter()},
    .plan = plan_label,
};

}  // namespace voxwright
