#include "app/engine/preview/figure_settings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "render/presets.hpp"

namespace voxwright {

namespace {

std::optional<int> whole_number(std::string_view text, std::int64_t lowest, std::int64_t highest) {
    const double number = parse_number(text).value_or(0.5);
    if (number != std::floor(number) || number < static_cast<double>(lowest) || number > static_cast<double>(highest))
        return std::nullopt;
    return static_cast<int>(number);
}

std::vector<double> numbers_in(std::string_view option, const std::string& text, std::size_t count,
                               const ValueRange& range) {
    std::vector<double> numbers;
    for (const std::string_view word : split(text, ',')) numbers.push_back(parse_number(word).value_or(NAN));
    if (numbers.size() != count ||
        !std::ranges::all_of(numbers, [&](double number) { return number >= range.low && number <= range.high; })) {
        throw UsageError("{} takes {} numbers from {} to {}, with commas between them, not '{}'.", option, count,
                         range.low, range.high, text);
    }
    return numbers;
}

template <typename Choice>
Choice named(std::span<const std::string_view> names, const std::string& word) {
    const auto found = std::ranges::find(names, word);
    if (found == names.end()) throw UsageError("'{}' is none of {}.", word, fmt::join(names, ", "));
    return Choice(found - names.begin());
}

Colour colour_in(const std::string& text) {
    if (text == "black" || text == "white") return text == "white" ? Colour{1, 1, 1} : Colour{};
    if (text.size() != 7 || text[0] != '#' ||
        lower_case(text).find_first_not_of("0123456789abcdef", 1) != std::string::npos) {
        throw UsageError("--background must be black, white or a colour such as '#203040', not '{}'.", text);
    }
    const auto channel = [&](std::size_t at) {
        return static_cast<float>(std::stoi(text.substr(at, 2), nullptr, 16)) / 255;
    };
    return {channel(1), channel(3), channel(5)};
}

void adjust_camera(Camera& camera, const RenderOptions& options, const Grid& grid) {
    camera.is_parallel |= options.is_parallel;
    if (!options.view.empty()) camera = camera.turned_to(grid, named<Side>(side_names, options.view));
    if (!options.orbit.empty()) {
        const auto degrees = numbers_in("--orbit", options.orbit, 2, {-360, 360});
        camera.orbit(-degrees[0] * std::numbers::pi / 180, degrees[1] * std::numbers::pi / 180);
    }
    if (options.zoom) camera.zoom(*options.zoom, grid);
}

void adjust_clipping(Clipping& clipping, const RenderOptions& options) {
    if (!options.crop.empty()) {
        const auto ends = numbers_in("--crop", options.crop, 6, {0, 1});
        clipping.low = {ends[0], ends[2], ends[4]};
        clipping.high = {ends[1], ends[3], ends[5]};
        if (glm::compMin(clipping.high - clipping.low) <= 0)
            throw UsageError("--crop leaves nothing: each end must lie above its start.");
    }
    for (const std::string& text : options.clip) {
        const auto numbers = numbers_in("--clip", text, 6, {-1e9, 1e9});
        const Vector3 normal{numbers[3], numbers[4], numbers[5]};
        if (glm::length(normal) == 0) throw UsageError("--clip needs a normal that is not zero.");
        clipping.planes.push_back(
            {{numbers[0], numbers[1], numbers[2]}, without_negative_zero(glm::normalize(normal))});
    }
    if (clipping.planes.size() > Clipping::most_planes)
        throw UsageError("There may be {} clip planes at most.", Clipping::most_planes);
}

void adjust_values(Look& look, const RenderOptions& options) {
    if (options.iso) look.iso = options.iso;
    if (!options.colour_map.empty()) look = look.coloured(named<ColourMap>(colour_map_names, options.colour_map));
    if (options.range.empty()) return;
    const auto ends = numbers_in("--range", options.range, 2, {-1e38, 1e38});
    if (ends[0] >= ends[1]) throw UsageError("--range must run from a lower value to a higher.");
    look.projection = look.window = {ends[0], ends[1]};
}

}  // namespace

Animation animation_of(const RenderOptions& options) {
    const std::string size = options.size.empty() ? "1024x1024" : options.size;
    const auto parts = split(size, 'x');
    const auto width = whole_number(parts.front(), 1, FigureOptions::largest_side);
    const auto height = whole_number(parts.back(), 1, FigureOptions::largest_side);
    if (parts.size() != 2 || !width || !height) {
        throw UsageError("--size must be WIDTHxHEIGHT, each from 1 to {}, not '{}'.", FigureOptions::largest_side,
                         options.size);
    }
    return {.figure = {.width = *width,
                       .height = *height,
                       .is_transparent = options.is_transparent,
                       .passes = options.passes,
                       .layout = options.layout.empty()
                                     ? std::nullopt
                                     : std::optional(named<Arrangement>(arrangement_names, options.layout)),
                       .dots_per_inch = options.dots_per_inch.value_or(FigureOptions().dots_per_inch)},
            .turntable_frames = options.turntable,
            .frames_per_second = options.frames_per_second};
}

void adjust_look(Look& look, const RenderOptions& options, const Layers& layers) {
    if (!options.preset.empty() && layers.intensity)
        look = find_preset(options.preset).look_for(layers.intensity->histogram);
    adjust_values(look, options);
}

void adjust_view(View& view, const RenderOptions& options, const Grid& grid) {
    adjust_camera(view.camera, options, grid);
    Rendering& rendering = view.rendering;
    if (!options.mode.empty()) rendering.mode = named<Mode>(mode_names, options.mode);
    rendering.has_shadows |= options.has_shadows;
    rendering.has_occlusion |= options.has_occlusion;
    if (options.has_shadows && !rendering.allows_shadows()) throw UsageError("--shadows needs --mode slicing or auto.");
    if (options.has_occlusion && !rendering.occludes())
        throw UsageError("--occlusion needs --mode raycast or iso, or auto without shadows.");
    if (options.iso && rendering.mode != Mode::iso) throw UsageError("--iso needs --mode iso.");
    rendering.skips_empty_space = !options.draws_empty_space;
    rendering.sampling = options.sampling.value_or(rendering.sampling);
    if (!options.light.empty()) {
        const auto degrees = numbers_in("--light", options.light, 2, {-Light::widest_degrees, Light::widest_degrees});
        rendering.light.azimuth = degrees[0];
        rendering.light.elevation = degrees[1];
    }
    if (!options.background.empty()) rendering.background = colour_in(options.background);
    adjust_clipping(rendering.clipping, options);
    adjust_values(view.look, options);
    view.scan_opacity = options.scan_opacity.value_or(view.scan_opacity);
    view.outlines_labels |= options.outlines_labels;
    view.annotations.has_marker |= options.has_marker;
    view.annotations.has_scale_bar |= options.has_scale_bar;
    view.annotations.has_colour_bar |= options.has_colour_bar;
    view.annotations.has_legend |= options.has_legend;
    if (!options.text.empty()) view.annotations.text = options.text;
    if (!options.fusion.empty()) view.fusion = named<Fusion>(fusion_names, options.fusion);
}

void choose_slice(const RenderOptions& options, const Grid& grid, View& view, FigureOptions& figure) {
    const auto slice = slice_of(options, grid.size);
    if (!slice) return;
    view.cursor[slice->axis] = slice->index;
    view.set_planes(std::nullopt);
    figure.layout.reset();
    figure.slice = plane_through(grid, slice->axis);
}

std::optional<ChosenSlice> slice_of(const RenderOptions& options, const Index3& size) {
    const std::string& text = options.slice;
    if (text.empty()) return std::nullopt;
    const std::size_t axis = std::string_view("xyz").find(text.front());
    const bool well_formed = axis < 3 && text.size() > 2 && text[1] == '=';
    const auto index = well_formed ? whole_number(text.substr(2), 0, size[axis] - 1) : std::nullopt;
    if (!index)
        throw UsageError("--slice must be x=N, y=N or z=N, counted from 0 within {} voxels, not '{}'.", describe(size),
                         text);
    return ChosenSlice{static_cast<int>(axis), *index};
}

}  // namespace voxwright
