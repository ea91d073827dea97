#include "app/engine/input.hpp"

#include "app/engine/project/edited_step.hpp"
#include "app/engine/project/project_inputs.hpp"
#include "app/engine/project/scene_file.hpp"
#include "core/io/formats.hpp"
#include "core/io/layered_reader.hpp"
#include "core/io/part_name.hpp"
#include "core/io/subvolume.hpp"

namespace voxwright {

bool is_part_of_scan(const std::string& name) {
    std::error_code ignored;
    return name.starts_with('@') && !std::filesystem::exists(name.substr(0, name.find('@', 1)), ignored);
}

SourceRef open_part_of_scan(const std::string& scan, const std::string& part, OpenOptions options,
                            const Progress& progress) {
    if (is_scene_file(scan))
        throw UsageError("'{}' is a scene, so '{}' needs the name of a file before it.", scan, part);
    const Path file = split_part_name(scan, options);
    options.is_labels = false;
    return open_source(file.string() + part, VolumeUse::input, options, progress);
}

Input Input::of_volume(const std::string& name, const OpenOptions& options, const Progress& progress) {
    OpenOptions picked = options;
    split_part_name(name, picked);
    return {{.original = source_of(open_all_layers(name, progress, options), name),
             .files = std::make_shared<SourceFiles>(picked)}};
}

Input Input::open(const std::string& name, const OpenOptions& options, const Progress& progress) {
    if (!is_scene_file(name)) return of_volume(name, options, progress);
    if (options != OpenOptions{.allows_outside = options.allows_outside, .is_labels = options.is_labels})
        throw UsageError("'{}' is a scene, which holds its own series, channel and time point.", name);
    SavedScene scene = scene_from_text(read_text(name), name);
    scene.source.options.allows_outside = options.allows_outside;
    Source found = scene.source;
    std::shared_ptr<Reader> reader = open_volume(found.path, progress.part(0, 0.2), found.options);
    // A scene's volume is one layer, and the step that takes its labels covers all. So no warning is due.
    if (leaves_out_layers(reader->choices(), found.options)) {
        found.options.channel = 0;
        reader = open_volume(found.path, {}, found.options);
    }
    const std::int64_t times = reader->choices().times;
    auto whole = WholeScan::of(found, reader->header());
    if (whole && reader->header().grid.size != found.whole_size)
        throw Error("'{}' has changed since the scene was saved.", found.path.string());
    if (whole) reader = subvolume_of(reader, whole->subvolume);
    found.size = reader->header().grid.size;
    found.checksum = checksum_of(found, progress.part(0.2, 1));
    static_cast<void>(scene.accept(found, false));

    found.times = times;
    Project& project = scene.project;
    // A scene holds a model if its strokes train one.
    if (project.kept_model() == nullptr)
        bypass_to_fixed_labels(project, project.first_learner(), project.edited_time(times));
    if (const Source frame = found.at_time(project.time); frame.time() != found.time()) {
        reader = open_volume(frame.path, {}, frame.options);
        whole = WholeScan::of(frame, reader->header());
        if (whole) reader = subvolume_of(reader, whole->subvolume);
    }
    if (project.time != project.painted_time && project.first_learner() < project.shown &&
        project.kept_model() == nullptr)
        throw Error("The strokes of '{}' lie on time point {}; go back to that in the window, and save it there.", name,
                    project.painted_time);

    Input input{.sources = ProjectInputs(found.options).of(project, source_of(reader, found.path), found),
                .steps = scene.project.recipe(),
                .whole = whole,
                .warnings = scene.warnings,
                .files = files_of_project(found, scene.project)};
    std::ranges::move(scene.changed_sources({.should_stop = progress.should_stop}), std::back_inserter(input.warnings));
    // Steps run only once here, and may then run in slabs.
    input.sources.edit_cache = {};
    if (project.edits_beyond_shown())
        input.warnings.emplace_back("The scene shows an earlier step than its hand edits, so those are left out.");
    if (whole) {
        input.warnings.emplace_back(whole->subvolume.is_reduced()
                                        ? "The scene shows a reduced overview, and not the scan itself."
                                        : "The scene shows only a part of the scan.");
    }
    return input;
}

Recipe Input::followed_by(const Recipe& further) const {
    Recipe recipe = steps;
    recipe.insert(recipe.end(), further.begin(), further.end());
    return recipe;
}

}  // namespace voxwright
