#include "core/compute/host_memory.hpp"
#include "core/compute/memory_budget.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "filters/measure/measure.hpp"
#include "filters/measure/surface.hpp"

namespace voxwright {
namespace {

/// A budget below the device's usual one is the user's, and holds for the host too.
bool has_room_on_host(const Device& device, std::int64_t bytes) {
    const MemoryUse memory = device.memory();
    if (!device.info().is_gpu) return memory.in_use + bytes <= memory.budget;
    return bytes <= memory.budget ||
           (memory.budget >= default_memory_budget(device.info()) && bytes <= system_memory_available());
}

void make_surfaces(Sweep& sweep, SurfaceOptions options) {
    if (sweep.input.ranks().count() > 1) throw UsageError("surfaces are made by one process; run this without mpirun");
    options.has_room = [&](std::int64_t bytes) { return has_room_on_host(sweep.device, bytes); };
    const auto intensities = options.iso && sweep.other != nullptr ? reader_of(*sweep.other) : nullptr;
    std::vector<Mesh> meshes =
        surfaces_of(*reader_of(sweep.input), intensities.get(), options, sweep.device.progress());
    if (meshes.empty())
        sweep.warnings.emplace_back(sweep.input.header.kind == Kind::intensity
                                        ? "no voxel reaches the iso-value, so there is no surface"
                                        : "the volume has no label, so there is no surface");
    double triangles = 0;
    for (const Mesh& mesh : meshes) triangles += static_cast<double>(mesh.triangles.size());
    sweep.findings["faces"] = {triangles};
    sweep.result = Object::of(std::move(meshes));
}

Plan plan_mesh(const Invocation& given, const Header& input) {
    SurfaceOptions options{.iso = given.level("iso")};
    if (!options.iso) check_measurable(input);
    if (const auto* rounds = given.find<double>("smooth")) options.smoothing = static_cast<int>(*rounds);
    if (const auto* most = given.find<double>("triangles")) options.triangles = static_cast<std::size_t>(*most);
    return {.output = input,
            .sweep = [options](Sweep& sweep) { make_surfaces(sweep, options); },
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
    .parameters = {{"smooth", "Rounds of smoothing, which keeps the volume",
                    CountType{.initial = usual_smoothing_rounds, .most = 1000}, "Smoothing"},
                   {"triangles", "The most triangles for each surface; by default, there is no decimation",
                    CountType{.least = 4, .most = 1e9}, "Max triangles"},
                   {"iso",
                    "The grey value on which to place the surface, between the voxels; intensities give one surface",
                    LevelType{}, "Iso-value"},
                   {.name = "intensity",
                    .help = "The grey values under a mask or labels; by default, the scan as it was read",
                    .type = NameType{.or_file = true},
                    .supplied_by = scan_input}},
    .plan = plan_mesh,
    .gives = DataType::surfaces,
    .input_use = InputUse::segments,
    .uses_intensities = [](const Invocation& given) { return given.level("iso").has_value(); },
};

}  // namespace voxwright
