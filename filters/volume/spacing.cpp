#include <algorithm>

#include "core/pipeline/regridding.hpp"
#include "core/pipeline/step.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

/// The grid after an affine map of patient space.
Grid transformed(Grid grid, const glm::dmat4& map) {
    const glm::dmat3 steps = glm::dmat3(map) * grid.steps();
    grid.origin = Vector3(map * glm::dvec4(grid.origin, 1));
    for (int axis = 0; axis < 3; ++axis) {
        grid.spacing[axis] = glm::length(steps[axis]);
        grid.axes[axis] = steps[axis] / grid.spacing[axis];
    }
    return grid;
}

Plan plan_spacing(const Invocation& given, const Header& input) {
    const auto* size = given.find<Length>("size");
    if (size == nullptr || size->unit == LengthUnit::voxel)
        throw UsageError("give the size with its unit, such as 5.2um or 0.5x0.5x2mm");
    Plan plan = plan_copy(input);
    plan.keeps_fraction = plan.keeps_contacts = true;
    plan.output.grid.physical = true;
    for (int axis = 0; axis < 3; ++axis) {
        if (size->amounts[axis] > 0)
            plan.output.grid.spacing[axis] = size->amounts[axis] / (size->unit == LengthUnit::um ? 1000 : 1);
    }
    if (glm::compMin(plan.output.grid.spacing) < 1e-9 || glm::compMax(plan.output.grid.spacing) > 1e9) {
        throw UsageError("size must be from 1e-9 to 1e9 mm");
    }

    if (input.resliced_from) {
        // Strokes lie on that grid, and must stay on their voxels.
        plan.output.resliced_from = transformed(
            *input.resliced_from, index_to_patient(plan.output.grid) * glm::inverse(index_to_patient(input.grid)));
    }
    return plan;
}

}  // namespace

extern const Step spacing_step{
    .name = "spacing",
    .title = "Voxel size",
    .group = "Volume",
    .summary = "Set the voxel spacing without resampling; the values and the origin do not change",
    .on_masks = {Effect::keeps_kind},
    .on_labels = {Effect::keeps_kind},
    .parameters = {{"size", "The correct voxel size",
                    LengthType{.initial = {}, .largest = 1e9, .meaning = "a length such as 12um or 1x1x2mm"}}},
    .plan = plan_spacing,
};

}  // namespace voxwright
