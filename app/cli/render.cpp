#include <algorithm>
#include <numbers>

#include "app/cli/job.hpp"
#include "core/io/png.hpp"
#include "core/text.hpp"
#include "render/figure.hpp"
#include "render/gl/context.hpp"
#include "render/interop/connection.hpp"

namespace voxwright::cli {

namespace {

std::optional<int> whole_number(std::string_view text, std::int64_t lowest, std::int64_t highest) {
    const double number = parse_number(text).value_or(0.5);
    if (number != std::floor(number) || number < static_cast<double>(lowest) || number > static_cast<double>(highest)) {
        return std::nullopt;
    }
    return static_cast<int>(number);
}

std::array<int, 2> parse_size(const std::string& text) {
    const auto parts = split(text, 'x');
    const auto width = whole_number(parts.front(), 1, Figure::largest_side);
    const auto height = whole_number(parts.back(), 1, Figure::largest_side);
    if (parts.size() != 2 || !width || !height) {
        throw UsageError("--size must be WIDTHxHEIGHT, each from 1 to {}, not '{}'.", Figure::largest_side, text);
    }
    return {*width, *height};
}

struct SliceChoice {
    int axis = 2;
    int index = 0;
};

std::optional<SliceChoice> parse_slice(const std::string& text, const Index3& size) {
    if (text.empty()) return std::nullopt;
    const std::size_t axis = std::string_view("xyz").find(text.front());
    const bool well_formed = axis < 3 && text.size() > 2 && text[1] == '=';
    const auto index = well_formed ? whole_number(text.substr(2), 0, size[axis] - 1) : std::nullopt;
    if (!index) {
        throw UsageError("--slice must be x=N, y=N or z=N, counted from 0 within {} voxels, not '{}'.", describe(size),
                         text);
    }
    return SliceChoice{static_cast<int>(axis), *index};
}

std::optional<HiddenLabels> hidden_labels(const Options& options) {
    if (options.hide.empty()) return std::nullopt;
    HiddenLabels hidden;
    for (const int label : options.hide) hidden.set(label);
    return hidden;
}

/// Labels are drawn over the last intensities before them.
Scene make_scene(const Options& options, Job& job, const Staging& staging, const Input& input, const Recipe& recipe) {
    const Link result = job.run(input, recipe, {}, true);
    // A figure shows the result alone, not its place in the original.
    const auto alone = [](DeviceVolume volume) {
        volume.header.placement = {};
        volume.header.original_size.reset();
        return volume;
    };
    Scene scene;
    if (result.backdrop) scene.intensity = staging.intensity(job.device(), alone(*result.backdrop));
    if (result.volume.header.kind != Kind::intensity) {
        scene.labels = staging.labels(job.device(), alone(result.volume), hidden_labels(options));
    }

    if (!options.labels.empty()) {
        Input labels(options, options.labels);
        labels.header.kind = labels.reader->header().kind;
        check_same_grid(labels.header.grid, scene.grid(), fmt::format("The labels in '{}'", options.labels));
        scene.labels = staging.labels(job.device(), job.load(labels), hidden_labels(options));
    }
    return scene;
}

}  // namespace

void render_command(const Options& options) {
    const Recipe recipe = recipe_of(options);
    const auto [width, height] = parse_size(options.size);
    if (!lower_case(options.output).ends_with(".png")) {
        throw UsageError("Cannot write '{}': the name must end in .png.", options.output);
    }
    const auto preset = options.preset.empty() ? std::nullopt : std::optional(find_preset(options.preset));
    const Input input(options, options.input);
    const Index3 size = plan_recipe(recipe, input.header).grid.size;
    const auto slice = parse_slice(options.slice, size);
    AtomicFile output(options.output);

    const gl::HeadlessContext context;
    Connection connection = connect_to_opengl({options.device, device_options(options)});
    connection.staging.check_fits(size);
    Job job(options, std::move(connection.device));
    const Scene scene = make_scene(options, job, connection.staging, input, recipe);

    View view = View::of(scene.grid(), preset ? preset->look : automatic_look(scene));
    view.camera = Camera::facing(scene.grid(), Side(std::ranges::find(side_names, options.view) - side_names.begin()));
    if (slice) view.cursor[slice->axis] = slice->index;

    Figure figure(job.device(), scene, width, height);
    const auto draw = [&] {
        if (slice) {
            figure.draw_slice(view, plane_through(scene.grid(), slice->axis));
        } else {
            figure.draw_volume(view);
        }
    };
    draw();
    output.write(encode_png(figure.picture()));
    output.commit();

    if (job.repeats() > 0) {
        job.report()["frame_ms"] = job.time([&] {
            view.camera.orbit(2 * std::numbers::pi / (job.repeats() + 1), 0);
            draw();
        });
        job.report()["renderer"] = gl::renderer_name();
        job.report()["route"] = name_of(connection.staging.route);
    }
    job.finish();
}

}  // namespace voxwright::cli
