#include <nlohmann/json.hpp>
#include <numbers>
#include "app/cli/job.hpp"
#include "app/cli/render_options.hpp"
#include "app/document/scene_maker.hpp"
#include "classify/label_file.hpp"
#include "core/error.hpp"
#include "render/gl/context.hpp"
#include "render/interop/connection.hpp"

namespace voxwright::cli {

namespace {

std::optional<LabelStyle> label_style(const RenderOptions& options) {
    if (options.hide.empty()) return std::nullopt;
    LabelStyle style;
    for (const int label : options.hide) style.hidden.set(label);
    return style;
}

/// A figure shows the result alone, not its place in the original.
Link alone(Link link) {
    for (DeviceVolume* volume : {&link.volume, link.backdrop ? &*link.backdrop : &link.volume}) {
        volume->header.placement = {};
        volume->header.original_size.reset();
    }
    return link;
}

void time_frames(Job& job, Figure& figure, View view, const FigureOptions& options) {
    job.report()["frame_ms"] = job.time([&] {
        view.camera.orbit(2 * std::numbers::pi / (job.repeats() + 1), 0);
        figure.draw_frame(view, options);
    });
    job.report()["renderer"] = gl::renderer_name();
}

}  // namespace

void render_command(const Options& options) {
    const RenderOptions& own = options.render;
    Recipe recipe = recipe_of(options);
    if (!options.labels.empty()) recipe.emplace_back(labels_step).set("file", options.labels);
    Film film = film_of(own);
    film.check(options.output);
    const auto preset = own.preset.empty() ? std::nullopt : std::optional(find_preset(own.preset));
    const Input input(options, options.input);
    const Grid grid = plan_recipe(recipe, input.header).grid;
    const auto slice = slice_of(own, grid.size);
    View view = View::of(grid, {});
    if (own.is_parallel) view.camera = Camera{.is_parallel = true}.turned_to(grid, Side::anterior);
    adjust_view(view, own, grid);
    if (slice) {
        view.cursor[slice->axis] = slice->index;
        film.figure.slice = plane_through(grid, slice->axis);
    }

    const gl::HeadlessContext context;
    Connection connection = connect_to_opengl({options.device, device_options(options)});
    Job job(options, std::move(connection.device));
    SceneMaker maker(job.device(), connection.staging);
    const Link result = alone(job.run(input, recipe, {}, true));
    Scene scene = maker.scene_of(result, label_style(own));
    view.look = preset && scene.intensity ? preset->look_for(scene.intensity->histogram) : automatic_look(scene);
    adjust_look(view.look, own);
    if (scene.is_reduced() && slice) {
        scene = maker.slice_of(result, SliceChoice{view.cursor}.box_in(result.volume.header, slice->axis),
                               label_style(own));
    } else if (scene.is_reduced()) {
        warn(options, {fmt::format("The volume is larger than a texture may be, and is drawn reduced to {} voxels.",
                                   describe(scene.drawn_size()))});
    }

    Figure figure(job.device());
    write_film(
        options.output, film, figure, view, recipe, [&](const Recipe&) { return scene; },
        ProgressLine(options, "Drawing").progress());
    if (job.repeats() > 0) {
        time_frames(job, figure, view, film.figure);
        job.report()["route"] = name_of(connection.staging.route);
    }
    job.finish();
}

}  // namespace voxwright::cli
