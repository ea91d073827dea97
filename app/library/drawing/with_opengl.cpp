#include <algorithm>
#include <cmath>

#include "app/engine/preview/result_figure.hpp"
#include "app/library/inside.hpp"
#include "render/gl/context.hpp"
#include "render/interop/connection.hpp"

namespace voxwright::api {

namespace {

void check_range(const char* name, std::optional<double> value, ValueRange limits) {
    const auto [least, most] = limits;
    if (value && (std::isnan(*value) || *value < least || *value > most))
        throw UsageError(fmt::format("{} must be from {} to {}, not {}.", name, least, most, *value));
}

RenderOptions render_options_of(const PictureOptions& options) {
    check_range("iso", options.iso, RenderOptions::iso_limits);
    check_range("zoom", options.zoom, RenderOptions::zoom_limits);
    check_range("scan_opacity", options.scan_opacity, RenderOptions::opacity_limits);
    for (const int label : options.hide) check_range("A hidden label", label, {0, RenderOptions::last_hidden_label});
    const auto pair_text = [](const std::optional<std::array<double, 2>>& pair) {
        return pair ? fmt::format("{},{}", (*pair)[0], (*pair)[1]) : "";
    };
    return {.preset = options.preset,
            .size = fmt::format("{}x{}", options.width, options.height),
            .view = options.view,
            .mode = options.mode,
            .slice = options.slice,
            .hide = options.hide,
            .iso = options.iso,
            .scan_opacity = options.scan_opacity,
            .zoom = options.zoom,
            .range = pair_text(options.range),
            .orbit = pair_text(options.orbit),
            .background = options.background,
            .is_parallel = options.parallel,
            .has_shadows = options.shadows,
            .has_occlusion = options.occlusion,
            .is_transparent = options.transparent,
            .has_scale_bar = options.scale_bar,
            .has_colour_bar = options.colour_bar,
            .outlines_labels = options.outline,
            .has_legend = options.legend,
            .colour_map = options.colour_map};
}

}  // namespace

Picture Engine::render(const DeviceVolume& input, const PictureOptions& options, const Recipe& recipe) {
    return state_->watched([&](const Progress& progress) {
        const RenderOptions own = render_options_of(options);
        FigureOptions figure_options = animation_of(own).figure;
        const gl::HeadlessContext context;
        Device& device = state_->store.device();
        View view;
        StagedResult staged;
        std::vector<std::string> warnings;
        state_->store.make_room_for(progress.part(0, 0.5), [&](const RunSettings& settings) {
            const CompiledRun compiled = state_->compile(input, recipe, progress);
            const Grid& grid = compiled.header().grid;
            view = view_of_result(own, grid, figure_options);
            staged = stage_result(device, staging_through_host(), own, grid, view, [&](const VolumeOutput& output) {
                const RunReport report = voxwright::run(device, compiled, output, settings);
                warnings = all_warnings(recipe.state_->warnings, compiled, report);
            });
        });
        std::ranges::move(sentences_of(joined(staged.warnings, reduction_warnings(staged.layers))),
                          std::back_inserter(warnings));
        adjust_look(view.look, own, staged.layers);
        Figure figure(device);
        figure.show(staged.layers);
        voxwright::Picture drawn = figure.draw(view, figure_options, progress.part(0.5, 1));
        return Picture{drawn.width, drawn.height, std::move(drawn.pixels), warnings};
    });
}

}  // namespace voxwright::api
