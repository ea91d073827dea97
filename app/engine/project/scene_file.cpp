#include "app/engine/project/scene_file.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "app/engine/catalogue.hpp"
#include "app/engine/project/scene_migration.hpp"
#include "app/engine/project/view_json.hpp"
#include "classify/model/model_file.hpp"
#include "classify/steps.hpp"
#include "core/error.hpp"
#include "core/io/formats.hpp"
#include "core/io/layered_reader.hpp"
#include "core/io/part_name.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/text.hpp"
#include "filters/editing/retouch.hpp"
#include "filters/painting/stored_strokes.hpp"
#include "render/figure.hpp"
#include "render/look_json.hpp"

namespace voxwright {

namespace {

namespace fs = std::filesystem;

constexpr OwnFormat scene_format{.noun = "scene", .version = 2};

Json json_of(const Source& source, const Path& folder) {
    const OpenOptions& options = source.options;
    Json stored{{"path", path_from(folder, source.path)},
                {"size", source.size},
                {"checksum", source.checksum},
                {"series", options.series},
                {"channel", options.channel.value_or(0)},
                {"time", options.time.value_or(0)},
                {"regrid", options.regrids}};
    if (options.slices) stored["slices"] = *options.slices;
    if (options.raw) stored["raw"] = options.raw->text();
    if (const auto& part = source.subvolume)
        stored["excerpt"] = {
            {"origin", part->box.origin}, {"size", part->box.size}, {"step", part->step}, {"of", source.whole_size}};
    return stored;
}

/// Consent to leave a header's folder is the user's to give, so no file holds it.
Source source_from(const Json& stored, const Path& folder) {
    const auto count = [&](const char* key, double most) {
        return std::llround(number_within(stored.value(key, Json(0)), 0, most, fmt::format("'{}'", key)));
    };
    // The format does not tell the first from the default.
    const auto choice = [&](const char* key) {
        const std::int64_t number = count(key, 1e9);
        return number != 0 ? std::optional(number) : std::nullopt;
    };
    std::optional<Subvolume> subvolume;
    const Json part = stored.value("excerpt", Json());
    if (!part.is_null()) {
        Index3 origin{};
        for (int axis = 0; axis < 3; ++axis)
            origin[axis] = std::llround(number_within(part.at("origin").at(axis), 0, 1e9, "the subvolume's origin"));
        subvolume = {{origin, size_from(part.at("size"))}, size_from(part.at("step"))};
    }
    return {(folder / stored.at("path").get<std::string>()).lexically_normal(),
            {.series = stored.value("series", ""),
             .channel = choice("channel"),
             .time = choice("time"),
             .regrids = stored.value("regrid", true),
             .slices = choice("slices"),
             .raw = RawLayout::find_in(stored.value("raw", ""))},
            size_from(stored.at("size")),
            static_cast<std::uint32_t>(count("checksum", UINT32_MAX)),
            subvolume,
            subvolume ? size_from(part.at("of")) : Index3{}};
}

Json json_of(const ParticleStyle& style) {
    Json stored{{"filter", style.filter_column}};
    if (style.colour_column) stored["colour"] = *style.colour_column;
    if (style.filter.low) stored["low"] = *style.filter.low;
    if (style.filter.high) stored["high"] = *style.filter.high;
    return stored;
}

ParticleStyle particle_style_from(const Json& stored) {
    ParticleStyle style{.filter_column = lower_case(stored.at("filter").get<std::string>())};
    if (stored.contains("colour")) style.colour_column = lower_case(stored.at("colour").get<std::string>());
    if (stored.contains("low")) style.filter.low = stored.at("low").get<double>();
    if (stored.contains("high")) style.filter.high = stored.at("high").get<double>();
    return style;
}

Json json_of(const AnimationSettings& animation) {
    return {{"width", animation.width},
            {"height", animation.height},
            {"transparent", animation.is_transparent},
            {"fps", animation.frames_per_second},
            {"turn_seconds", animation.turn_seconds},
            {"dpi", animation.dots_per_inch},
            {"layout",
             animation.layout ? Json(arrangement_names.at(static_cast<std::size_t>(*animation.layout))) : Json()}};
}

AnimationSettings animation_settings_from(const Json& stored) {
    const auto count = [&](const char* key, int most) {
        return static_cast<int>(std::lround(number_within(stored.at(key), 1, most, fmt::format("'{}'", key))));
    };
    AnimationSettings settings{count("width", FigureOptions::largest_side),
                               count("height", FigureOptions::largest_side), stored.value("transparent", false),
                               count("fps", AnimationSettings::most_frames_per_second),
                               count("turn_seconds", AnimationSettings::longest_seconds)};
    if (stored.contains("dpi")) settings.dots_per_inch = count("dpi", FigureOptions::most_dots_per_inch);
    if (const Json layout = stored.value("layout", Json()); !layout.is_null())
        settings.layout = Arrangement(choice_from(layout, arrangement_names));
    return settings;
}

Project work_from(const Json& stored, const Source& source, const Path& folder) {
    const Index3& size = source.size;
    Project project;
    std::vector<RecipeEntry> entries = entries_from(all_steps(), stored.value("steps", Json::array()));
    rename_files(entries, [&](const std::string& name) { return (folder / name).lexically_normal().string(); });
    for (const auto& [invocation, enabled] : entries)
        project.stack.push_back({static_cast<StepId>(project.stack.size()) + 1, invocation, enabled});
    project.shown = std::llround(
        number_within(stored.value("shown", Json(entries.size())), 0, static_cast<double>(entries.size()), "'shown'"));
    project.strokes = as_strokes(painted_from(stored.value("strokes", Json::array()), size, 1), size);

    if (stored.contains("classes")) project.classes = names_from(stored.at("classes"));
    std::ranges::stable_sort(project.classes, {}, &LabelName::label);
    for (const Json& own : stored.value("transfers", Json::array()))
        project.transfers[own.at("quantity").get<std::string>()] = transfer_from(own);
    project.keyframes = keyframes_from(stored.value("keyframes", Json::array()));
    project.layers = layers_from(stored.value("layers", Json::array()), folder);
    project.measurements =
        stored.contains("measurements") ? measurements_from(stored.at("measurements")) : rulers_from(stored.at("view"));
    project.measured_layer = stored.value("measured_layer", "");
    if (stored.contains("compared_with"))
        project.compared_file = (folder / stored.at("compared_with").get<std::string>()).lexically_normal();
    const auto time_point = [&](const char* key) {
        return std::llround(number_within(stored.value(key, Json(source.time())), 0, 1e9, fmt::format("'{}'", key)));
    };
    project.time = time_point("shown_time");
    project.painted_time = time_point("painted_time");
    return project;
}

std::optional<Model> kept_model_from(const Json& stored) {
    if (!stored.contains("model")) return std::nullopt;
    Model model = model_from_text(stored.at("model").dump(), "within it");
    if (!std::holds_alternative<TreeModel>(model.rule)) throw Error("its model is not one of trees");
    return model;
}

OpenOptions options_for_other(const Source& scan) {
    OpenOptions options = scan.options.for_second_file();
    options.scan_grid = open_volume(scan.path, {}, scan.options)->header().grid;
    return options;
}

/// Of a file that a step names, with all its layers.
std::uint32_t checksum_of_other(const std::string& name, const Source& scan, const Progress& progress) {
    OpenOptions options = options_for_other(scan);
    options.is_strokes = true;
    return checksum_of(*open_all_layers(name, {.should_stop = progress.should_stop}, options), progress);
}

/// For each segmentation that steps name, by id, whether the scene can hold it and still be small enough to open.
std::map<std::string, bool> segmentations_to_embed(const Project& project) {
    std::size_t room = most_text_bytes / 4 * 3;
    const auto named = files_named_by(project.entries());
    std::map<std::string, bool> fits;
    for (const auto& [id, segmentation] : project.segmentations) {
        if (std::ranges::none_of(named, [&own = id](const NamedFile& file) { return file.name.starts_with(own); }))
            continue;
        const std::size_t bytes = segmentation.json_bytes();
        fits[id] = bytes <= room;
        if (bytes <= room) room -= bytes;
    }
    return fits;
}

Json sources_of(const SavedScene& scene, const Path& folder) {
    Json stored = Json::array();
    for (const auto& [id, fits] : segmentations_to_embed(scene.project)) {
        if (fits)
            stored.push_back({{"id", path_from(folder, id)}, {"layers", scene.project.segmentations.at(id).json()}});
    }
    for (const auto& [id, checksum] : scene.checksums)
        stored.push_back({{"id", path_from(folder, id)}, {"checksum", checksum}});
    return stored;
}

void read_sources(const Json& stored, const Path& folder, SavedScene& scene) {
    for (const Json& own : stored) {
        const std::string id = (folder / own.at("id").get<std::string>()).lexically_normal();
        if (own.contains("layers")) {
            scene.project.segmentations.emplace(id, Segmentation::from_json(id, own.at("layers")));
        } else {
            scene.checksums[id] =
                static_cast<std::uint32_t>(number_within(own.at("checksum"), 0, UINT32_MAX, "a checksum"));
        }
    }
}

/// A project holds them as objects.
void read_edits(Project& project) {
    for (StackEntry& entry : project.stack) {
        if (const auto edits = edits_of(entry.invocation)) entry.invocation = with_edits(entry.invocation, *edits);
    }
}

/// A key a line: the strokes and the model are thousands of numbers.
std::string as_lines(const Json& stored) {
    std::string text;
    for (const auto& [key, value] : stored.items())
        text += fmt::format("{}\n  \"{}\": {}", text.empty() ? '{' : ',', key,
                            value.dump(-1, ' ', false, Json::error_handler_t::replace));
    return text + "\n}\n";
}

}  // namespace

std::optional<std::string> SavedScene::accept(const Source& loaded, bool is_chosen) {
    if (loaded.size != source.size) {
        throw WrongVolume(fmt::format("The scene needs a volume of {} voxels, but '{}' has {}.", describe(source.size),
                                      loaded.path.string(), describe(loaded.size)),
                          false);
    }
    if (loaded.checksum == source.checksum) return std::nullopt;
    if (!is_chosen)
        throw WrongVolume(fmt::format("'{}' has changed since the scene was saved.", loaded.path.string()), true);
    project.kept.reset();
    return "The volume differs from the one that the scene was saved with. The strokes are kept.";
}

void SavedScene::record_sources(const Progress& progress) {
    checksums.clear();
    for (const auto& [name, use] : project.second_files()) {
        try {
            if (use == VolumeUse::labels) {
                project.segmentations.emplace(name, Segmentation::read(name, options_for_other(source), progress));
            } else {
                checksums[name] = checksum_of_other(name, source, progress);
            }
        } catch (const Error&) {
            // The step itself tells of it.
        }
    }
    for (const auto& [id, fits] : segmentations_to_embed(project)) {
        if (fits) continue;
        if (!std::filesystem::exists(file_of_part(id)))
            throw Error("The labels of '{}' are too large for a scene, and that file is gone; export them first.", id);
        checksums[id] = checksum_of_other(id, source, progress);
        warnings.emplace_back(
            fmt::format("The labels of '{}' are too large for a scene to hold, so keep that file.", id));
    }
}

Warnings SavedScene::changed_sources(const Progress& progress) const {
    Warnings sentences;
    for (const auto& [name, checksum] : checksums) {
        try {
            if (checksum_of_other(name, source, progress) != checksum)
                sentences.emplace_back(fmt::format("'{}' has changed since the scene was saved.", name));
        } catch (const Error&) {
            // The step itself tells of it.
        }
    }
    return sentences;
}

bool is_scene_file(const Path& path) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) return false;
    const std::string start = lower_case(read_start(path, 4096));
    return start.find("\"voxwright-scene\"") != std::string::npos ||
           (path.extension() == scene_extension && start.find('{') != std::string::npos);
}

std::string scene_to_text(const SavedScene& scene, const Path& path) {
    const Path folder = folder_of_stored(path);
    const Project& project = scene.project;
    std::vector<RecipeEntry> entries = project.entries();
    rename_files(entries, [&](const std::string& name) { return path_from(folder, name); });
    for (RecipeEntry& entry : entries) entry.invocation = with_edits_as_text(entry.invocation);

    Json stored = scene_format.start();
    stored["volume"] = json_of(scene.source, folder);
    stored["steps"] = json_of(entries);
    stored["shown"] = project.shown;
    stored["shown_time"] = project.time;
    stored["painted_time"] = project.painted_time;
    stored["layers"] = json_of(project.layers, folder);
    stored["measurements"] = json_of(project.measurements);
    if (!project.measured_layer.empty()) stored["measured_layer"] = project.measured_layer;
    if (!project.compared_file.empty()) stored["compared_with"] = path_from(folder, project.compared_file);
    stored["view"] = json_of(scene.view);
    for (const auto& [quantity, transfer] : project.transfers) {
        Json own{{"quantity", quantity}};
        own.update(json_of(transfer));
        stored["transfers"].push_back(own);
    }
    stored["keyframes"] = json_of(project.keyframes);
    stored["classes"] = json_of(project.classes);
    stored["class_style"] = json_of(scene.class_style);
    if (scene.particles) stored["particles"] = json_of(*scene.particles);
    if (scene.particles && !scene.shows_particles) stored["particles"]["shown"] = false;
    if (scene.animation) stored["export"] = json_of(*scene.animation);
    if (scene.arrangement) stored["arrangement"] = arrangement_names.at(static_cast<std::size_t>(*scene.arrangement));
    stored["strokes"] = runs_of(flatten(project.strokes, scene.source.size));

    if (const Model* model = project.kept_model()) stored["model"] = Json::parse(model_to_text(*model));
    stored["sources"] = sources_of(scene, folder);
    std::string text = as_lines(stored);
    if (text.size() > most_text_bytes)
        throw Error(
            "The scene holds too many strokes and edits to be opened again; export the result or the strokes, and "
            "clear those before saving.");
    return text;
}

SavedScene scene_from_text(const std::string& text, const Path& path, const Path& volume) {
    SavedScene scene;
    try {
        scene_format.read(text, path, [&](const Json& stored) {
            const Source source = source_from(stored.at("volume"), folder_of_stored(path));
            scene = {source, work_from(stored, source, folder_of_stored(path)),
                     view_from(stored.at("view"), source.size),
                     label_style_from(stored.value("class_style", Json::object()))};
            if (stored.contains("particles")) {
                scene.particles = particle_style_from(stored.at("particles"));
                scene.shows_particles = stored.at("particles").value("shown", true);
            }
            if (stored.contains("export")) scene.animation = animation_settings_from(stored.at("export"));
            if (stored.contains("arrangement"))
                scene.arrangement = Arrangement(choice_from(stored.at("arrangement"), arrangement_names));

            read_sources(stored.value("sources", Json::array()), folder_of_stored(path), scene);
            std::vector<NamedFile> files = scene.project.second_files();
            if (volume.empty()) files.push_back({source.path});
            if (const auto warning = outside_files_warning(path, files)) scene.warnings.emplace_back(*warning);
            std::optional<Model> model = kept_model_from(stored);
            if (stored.at("version") < 2) {
                keep_former_grid(scene.source, volume.empty() ? source.path : volume, scene.warnings);
                const FormerVolume former =
                    FormerVolume::of_file(volume.empty() ? source.path : volume, source.options, true);
                if (const auto warning = migrate_project(scene.project, model, former).warning(path))
                    scene.warnings.emplace_back(*warning);
            }
            take_touch_ups(scene.project, painted_from(stored.value("touch_ups", Json::array()), source.size, 0),
                           source.size);
            read_edits(scene.project);
            if (model) scene.project.keep_model(*model);
        });
    } catch (const Error& cause) {
        throw Error("Nothing was opened, since {}.", cause.what());
    }
    return scene;
}

}  // namespace voxwright
