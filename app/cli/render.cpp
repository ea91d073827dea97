#include <numbers>

#include <nlohmann/json.hpp>

#include "app/cli/computation.hpp"
#include "app/cli/named_input.hpp"
#include "app/cli/safety.hpp"
#include "app/engine/layer_volumes.hpp"
#include "app/engine/preview/animation.hpp"
#include "app/engine/preview/drawing_device.hpp"
#include "app/engine/preview/layer_stager.hpp"
#include "app/engine/preview/new_layers.hpp"
#include "app/engine/preview/result_figure.hpp"
#include "app/engine/project/scene_file.hpp"
#include "core/error.hpp"
#include "core/io/formats.hpp"
#include "core/io/layered_reader.hpp"
#include "core/io/part_name.hpp"
#include "core/io/picture/movie.hpp"
#include "filters/labels/label_file.hpp"
#include "render/gl/context.hpp"

namespace voxwright::cli {

namespace {

/// The OpenGL context, and all that lives in it.
class Studio {
public:
    explicit Studio(const Options& options)
        : options_(options),
          connection_(connect_usable_device({options.device, device_options(options)})),
          computation_(options, std::move(connection_.device)),
          figure_(computation_.device()) {
        warn(options, connection_.warnings);
    }

    Computation& computation() { return computation_; }
    [[nodiscard]] const Staging& staging() const { return connection_.staging; }

    void shoot(const Animation& animation, View view, const Recipe& recipe, const ContentSource& content_for) {
        const Layers first = content_for(recipe, std::nullopt).layers;
        warn(options_, reduction_warnings(first));
        adjust_look(view.look, options_.render, first);
        write_animation(options_.output, animation, figure_, view, recipe, content_for,
                        ProgressLine(options_, "Drawing").progress());
        if (computation_.repeats() > 0) {
            computation_.report()["frame_ms"] = computation_.time([&] {
                view.camera.orbit(2 * std::numbers::pi / (computation_.repeats() + 1), 0);
                figure_.draw_frame(view, animation.figure);
            });
            computation_.report()["renderer"] = gl::renderer_name();
            computation_.report()["route"] = name_of(staging().route);
        }
        computation_.finish();
    }

private:
    const Options& options_;
    gl::HeadlessContext context_;
    Connection connection_;
    Computation computation_;
    Figure figure_;
};

std::vector<Path> files_written(const Options& options, const Animation& animation) {
    std::vector<Path> files = animation.files(options.output);
    files.emplace_back(options.report);
    return files;
}

/// The layers of `--also`.
std::vector<ProjectLayer> further_layers(const Options& options, VolumeCache& volumes, const Staging& staging,
                                         const OpenProject& open) {
    NewLayers added(volumes, staging, open, open.source.times);
    for (const auto& [name, file] : further_volumes(options)) {
        if (open.project.unused_name(name) != name) throw UsageError("The name '{}' of --also is taken already.", name);
        const ProgressLine line(options, "Reading");
        added.add_file(is_part_of_scan(file) ? open.source.path.string() + file : file, name, line.progress());
    }
    warn(options, added.warnings());
    return added.layers();
}

std::int64_t times_to_play(const Options& options, std::int64_t times) {
    if (options.render.plays_time && times < 2) throw Error("'{}' has only one time point to play.", options.input);
    return options.render.plays_time ? times : 0;
}

Layers staged_result(const Options& options, Studio& studio, const CompiledRun& compiled, View& view) {
    const StagedResult staged =
        stage_result(studio.computation().device(), studio.staging(), options.render, compiled.header().grid, view,
                     [&](const VolumeOutput& output) { studio.computation().run(compiled, output); });
    warn(options, staged.warnings);
    return staged.layers;
}

void render_volume(Options options, const Recipe& recipe, Animation animation) {
    const RenderOptions& own = options.render;
    if (own.follows_keyframes || !own.volume.empty()) throw UsageError("--keyframes and --volume need a scene.");
    if (!own.plays_time) animation.check(options.output);
    Source source{.options = options.open};
    source.path = split_part_name(options.input, source.options);
    if (own.plays_time && source.options.time)
        throw UsageError("--play goes through all time points, so none can be picked.");
    if (own.plays_time) options.open.time = 0;
    const Input input = open_input(options, options.input);
    const Header scan = input.sources.original->header;
    source.times = input.sources.original->reader->choices().times;
    animation.times = times_to_play(options, source.times);
    guard_outputs(options, files_written(options, animation));
    const CompiledRun compiled = compile_run(options, input, recipe);
    View view = view_of_result(own, compiled.header().grid, animation.figure);

    Studio studio(options);
    const Layers first = staged_result(options, studio, compiled, view);
    VolumeCache volumes(studio.computation().device());
    OpenProject open{.original = std::make_shared<DeviceVolume>(DeviceVolume{scan}), .source = source};
    open.project.time = source.time();
    open.project.layers = further_layers(options, volumes, studio.staging(), open);
    LayerStager stager(volumes.device(), studio.staging());

    const auto content_for = [&](const Recipe&, std::optional<std::int64_t> time) {
        Content content{first};
        if (time) {
            Options frame = options;
            frame.open.time = time;
            View unused = view;
            content.layers =
                staged_result(frame, studio, compile_run(frame, open_input(frame, frame.input), recipe), unused);
        }
        volumes.begin_round();
        for (const ProjectLayer& layer : open.project.layers) {
            const DeviceVolume volume =
                *volumes.load(layer.source(open.source, scan, time.value_or(open.project.time)), {});
            const ShownVolume shown{volume, layer.is_labels ? std::nullopt : std::optional(volume)};
            content.fused.push_back({layer.name, stager.layers_of(shown, {}),
                                     resting_grid(volume.header.grid, scan.grid, view_grid(compiled.header())),
                                     layer.style});
        }
        stager.forget_unused();
        return content;
    };
    studio.shoot(animation, view, recipe, content_for);
}

/// What the scene says of its figures, unless the command says otherwise.
void take_settings(const AnimationSettings& settings, const RenderOptions& options, FigureOptions& figure) {
    if (options.size.empty()) {
        figure.width = settings.width;
        figure.height = settings.height;
    }
    if (options.layout.empty()) figure.layout = settings.layout;
    figure.dots_per_inch = options.dots_per_inch.value_or(settings.dots_per_inch);
}

void render_scene(const Options& options, const Recipe& further_steps, Animation animation) {
    const RenderOptions& own = options.render;
    SavedScene scene = scene_from_text(read_text(options.input), options.input, own.volume);
    if (scene.animation) take_settings(*scene.animation, own, animation.figure);
    Project& project = scene.project;
    for (const Invocation& invocation : further_steps) {
        project.stack.insert(project.stack.begin() + static_cast<std::ptrdiff_t>(project.shown),
                             {static_cast<StepId>(project.stack.size()) + 1, invocation});
        ++project.shown;
    }
    for (const int label : own.hide) scene.class_style.hidden.set(label);
    if (own.follows_keyframes && project.keyframes.empty())
        throw Error("The scene '{}' has no keyframes.", options.input);
    if (own.follows_keyframes || (is_mp4_name(options.output) && own.turntable == 0 && !own.plays_time))
        animation.keyframes = project.keyframes;
    if (!own.plays_time) animation.check(options.output);
    scene.source.options.allows_outside = options.open.allows_outside;

    Source source = scene.source;
    if (!own.volume.empty()) source.path = own.volume;
    const auto refusal = [](const std::string& cause) { return Error("{} Name the right one with --volume.", cause); };
    if (std::error_code ignored; !std::filesystem::exists(source.path, ignored))
        throw refusal(fmt::format("The scene's volume '{}' is missing.", source.path.string()));
    const std::shared_ptr<Reader> reader =
        open_volume(source.path, ProgressLine(options, "Opening").progress(), source.options);
    animation.times = times_to_play(options, times_of(project, reader->choices().times));
    guard_outputs(options, files_written(options, animation), files_of_project(scene.source, project));

    Studio studio(options);
    const auto volume =
        load_source(studio.computation().device(), reader, source, ProgressLine(options, "Reading").progress());
    try {
        if (const auto warning = scene.accept(source, !own.volume.empty())) warn(options, {*warning});
    } catch (const WrongVolume& wrong) {
        throw refusal(wrong.what());
    }
    warn(options, scene.warnings);
    warn(options, scene.changed_sources());
    choose_slice(own, volume->header.grid, scene.view, animation.figure);
    Evaluator evaluator(studio.computation().device());
    evaluator.reset(source.options);
    PreviewBuilder preview(evaluator, studio.staging());
    Request request = request_for(scene, source, volume, WholeScan::of(source, reader->header()));
    std::ranges::move(further_layers(options, evaluator.volumes(), studio.staging(), request.open()),
                      std::back_inserter(request.project.layers));
    const ContentSource content_for = evaluated_content(preview, request, animation.figure.slice, {});
    const SourceRef origin = evaluator.evaluate(request.open(), {}).origin();
    if (origin->layered && !origin->stage) warn(options, origin->layered->overlap_warnings({}));
    adjust_view(scene.view, own, content_for(project.recipe(), std::nullopt).layers.grid());
    studio.shoot(animation, scene.view, project.recipe(), content_for);
}

}  // namespace

Json describe_drawing(const Options& options) {
    try {
        const gl::HeadlessContext context;
        const Connection connection = connect_usable_device({.device = options.device});
        return {{"renderer", gl::renderer_name()},
                {"route", name_of(connection.staging.route)},
                {"reason", connection.reason}};
    } catch (const Error& failure) {
        return {{"renderer", "none"}, {"route", "none"}, {"reason", failure.what()}};
    }
}

void render_command(const Options& options) {
    Recipe recipe = options.recipe;
    if (!options.labels.empty()) recipe.emplace_back(labels_step).set("file", options.labels);
    // A preset that is not there fails before any work.
    if (!options.render.preset.empty()) find_preset(options.render.preset);
    if (is_scene_file(options.input)) return render_scene(options, recipe, animation_of(options.render));
    render_volume(options, recipe, animation_of(options.render));
}

}  // namespace voxwright::cli
