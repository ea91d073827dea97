#include "app/cli/job.hpp"
#include "app/cli/safety.hpp"
#include "core/io/mesh/mesh_file.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "filters/measure/measure.hpp"
#include "filters/measure/surface.hpp"

namespace voxwright::cli {

void mesh_command(const Options& options) {
    check_mesh_name(options.output);
    const Recipe& recipe = options.recipe;
    const Input input = Input(options, options.input).settled(options, recipe, ResultUse::surfaces);
    const Header result = plan_recipe(recipe, input.header);
    naming_file(options.input, [&] { check_measurable(result); });
    Job job(options);
    std::vector<Mesh> meshes;
    const auto make_meshes = [&](const Slabs& volume, const Slabs*) {
        Volume labels(volume.header);
        reader_of(volume)->read(0, labels.bytes());
        meshes = surfaces_of(labels, ProgressLine(options, "Meshing").progress());
    };
    job.process(input, {.recipe = recipe, .use = make_meshes});
    job.tell_decisions();
    if (meshes.empty()) warn(options, {"The volume has no label, so there is no surface."});

    // Only now is it known which labels there are.
    if (names_each_mesh(options.output)) {
        std::vector<Path> files(meshes.size());
        std::ranges::transform(meshes, files.begin(),
                               [&](const Mesh& mesh) { return mesh_path(options.output, mesh.name); });
        guard_outputs(options, files);
    }
    write_meshes(options.output, meshes);
    job.finish();
}

}  // namespace voxwright::cli
