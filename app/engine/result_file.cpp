#include "app/engine/result_file.hpp"

#include <algorithm>

#include "classify/model/model_file.hpp"
#include "classify/train_step.hpp"
#include "core/io/files/file_names.hpp"
#include "core/io/formats.hpp"
#include "core/io/mesh/mesh_file.hpp"
#include "core/scratch_file.hpp"

namespace voxwright {

const char* usual_ending(DataType type) {
    return std::array{".nrrd", ".csv", ".ply", ".json"}.at(static_cast<std::size_t>(type));
}

void check_result_name(DataType type, const Path& path) {
    switch (type) {
        case DataType::volume: return check_volume_name(path);
        case DataType::table: return check_text_name(path, TextFormat::csv);
        case DataType::surfaces: return check_mesh_name(path);
        case DataType::model: return check_text_name(path, TextFormat::json);
    }
}

void write_object(const Object& object, const ResultFile& file, const ScanFacts& facts) {
    if (const auto table = object.as<Table>()) {
        TableFiles files(file.path, file.summary, file.unit, false);
        files.add(*table, facts);
        files.finish();
        for (const auto& [name, path] : file.details) {
            TableFiles detail(path, {}, file.unit, false);
            detail.add(*table->details.at(name));
            detail.finish();
        }
    } else if (const auto meshes = object.as<std::vector<Mesh>>()) {
        std::vector<Path> paths(meshes->size());
        std::ranges::transform(*meshes, paths.begin(),
                               [&](const Mesh& mesh) { return mesh_path(file.path, mesh.name); });
        if (file.guard) file.guard(paths);
        write_meshes(file.path, *meshes);
    } else {
        write_text(file.path, model_to_text(object.as<TrainedModel>()->model));
    }
}

RunReport run_to_file(Device& device, const CompiledRun& compiled, const ResultFile& file, RunSettings settings) {
    const DataType type = compiled.graph.gives();
    check_result_name(type, file.path);
    if (file.guard) file.guard({file.path});
    if (type == DataType::volume)
        return run(device, compiled, {.file = file.path, .probabilities = file.probabilities}, settings);

    Ranks& ranks = *settings.spread.ranks;
    if (type == DataType::table) static_cast<void>(TableUnit::of(compiled.header().grid.physical, file.unit));
    std::vector paths{file.path, file.summary};
    for (const auto& [name, path] : file.details) paths.push_back(path);
    for (const Path& path : paths) {
        // Opening a pipe only to try it would end its reader.
        std::error_code ignored;
        if (!path.empty() && ranks.own() == 0 && !names_each_mesh(path) && !std::filesystem::is_other(path, ignored))
            const AtomicFile trial(path);
    }
    if (settings.spread.scratch_folder.empty()) settings.spread.scratch_folder = scratch_folder_beside(file.path);
    RunReport report = run(device, compiled, {}, settings);
    ranks.meet();
    if (ranks.own() == 0)
        write_object(report.result, file,
                     {compiled.graph.inputs().original->name, {}, report.grid.spacing, report.chosen_values()});
    return report;
}

}  // namespace voxwright
