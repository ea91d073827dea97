#include "core/pipeline/volume_loading.hpp"
#include "filters/measure/measure.hpp"
#include "filters/measure/surface.hpp"

namespace voxwright {
namespace {

Plan plan_mesh(const Invocation& /*given*/, const Header& input) {
    check_measurable(input);
    return {.output = input,
            .sweep =
                [](Sweep& sweep) {
                    if (sweep.input.ranks().count() > 1)
                        throw UsageError("surfaces are made by one process; run this without mpirun");
                    Volume labels(sweep.input.header);
                    reader_of(sweep.input)->read(0, labels.bytes());
                    std::vector<Mesh> meshes = surfaces_of(labels, sweep.device.progress());
                    if (meshes.empty()) sweep.warnings.emplace_back("the volume has no label, so there is no surface");
                    sweep.result = Object::of(std::move(meshes));
                },
            .resources = {.passes = 0}};
}

}  // namespace

const Step mesh_step{
    .name = "mesh",
    .title = "Surfaces",
    .group = "Results",
    .summary = "Make a closed surface of each label, by marching cubes and Taubin smoothing",
    .on_masks = {Effect::accepts},
    .on_labels = {Effect::accepts},
    .plan = plan_mesh,
    .gives = DataType::surfaces,
    .input_use = InputUse::surfaces,
};

}  // namespace voxwright
