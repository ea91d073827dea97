#include "render/overlay/annotations.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

#include "render/overlay/keys.hpp"

namespace voxwright {

namespace {

using Projection = std::function<std::optional<Point>(const Vector3&)>;

/// `project` gives nothing for a point that the view does not show.
void draw_measurement(const Canvas& canvas, const CaptionedMeasurement& shown, const Projection& project) {
    const Ink ink{shown.is_selected ? Colour{0.45F, 0.9F, 1} : Colour{1, 0.86F, 0.3F}};
    const Measurement& measurement = shown.measurement;
    std::vector<Point> line;
    const std::vector<Vector3> outline = measurement.outline();
    for (const Vector3& position : outline) {
        if (const auto pixel = project(position)) line.push_back(*pixel);
    }
    const bool is_whole = line.size() == outline.size();
    if (measurement.is_region() && !is_whole) return;
    for (std::size_t i = 1; is_whole && i < line.size(); ++i) canvas.line(line[i - 1], line[i], {{}, 0.6F}, 3.5);
    for (std::size_t i = 1; is_whole && i < line.size(); ++i) canvas.line(line[i - 1], line[i], ink, 1.5);
    for (const Vector3& handle : measurement.handles()) {
        const auto pixel = project(handle);
        if (!pixel) continue;
        canvas.disc(*pixel, 4, {{}, 0.6F});
        canvas.disc(*pixel, 3, ink);
    }
    if (!is_whole || shown.caption.empty()) return;

    // Above it, so that it hides nothing of what is measured.
    const Point size = canvas.size_of(shown.caption);
    const double margin = 3 * canvas.scale();
    const auto [left, right] = std::ranges::minmax(line, {}, &Point::x);
    Point middle{(left.x + right.x) / 2, std::ranges::min(line, {}, &Point::y).y};
    if (measurement.shape == Measurement::Shape::angle) middle = line[1];
    middle.y -= size.y / 2 + 3 * margin;
    // While what it belongs to is in view, so is the whole caption.
    const Rectangle& area = canvas.area();
    if (std::ranges::any_of(line, [&](Point point) { return area.contains(point); })) {
        middle.x =
            std::max(std::min(middle.x, area.x + area.width - size.x / 2 - margin), area.x + size.x / 2 + margin);
        middle.y = std::max(middle.y, area.y + size.y / 2 + margin);
    }
    canvas.fill({middle.x - size.x / 2 - margin, middle.y - size.y / 2 - margin / 2},
                {middle.x + size.x / 2 + margin, middle.y + size.y / 2 + margin / 2}, {dark_ink.colour, 0.8F}, 3);
    canvas.write(shown.caption, middle, {0.5, 0.5}, ink);
}

using BarMaker = std::function<ColourBar(const StagedIntensity&, const Look&)>;

/// One for each visible layer of intensities. Of several, each has its name.
std::vector<ColourBar> colour_bars(const Content& content, const View& view, Pane pane, const BarMaker& make) {
    std::vector<ColourBar> bars;
    const auto add = [&](const std::string& name, const StagedIntensity& intensity, const Look& look) {
        const std::string unit = unit_of(intensity);
        const ColourBar bar = make(intensity, look);
        const double factor = unit_factor_of(intensity);
        bars.push_back({name + (name.empty() || unit.empty() ? "" : ", ") + unit,
                        {bar.range.low * factor, bar.range.high * factor},
                        [bar, factor](double value) { return bar.colour_at(value / factor); }});
    };
    if (const auto& main = content.layers.intensity; main && view.is_visible && pane != Pane::fused_only)
        add(main->header.quantity, *main, view.look);
    for (const FusedLayer& layer : content.fused) {
        if (layer.layers.intensity && layer.style.is_visible && pane != Pane::main_only)
            add(layer.name, *layer.layers.intensity, layer.style.look);
    }
    return bars;
}

ColourBar window_bar(const Look& look, bool is_inverted) {
    return {"", look.window, [look, is_inverted](double value) { return look.colour_of(value, is_inverted); }};
}

/// A projection covers the background more, the brighter it is.
ColourBar projection_bar(const StagedIntensity& intensity, Look look, bool is_on_light) {
    look.window = look.projected_range(intensity.histogram);
    if (!is_on_light || !look.diverges) return window_bar(look, is_on_light && look.colour_map == ColourMap::grey);
    return {"", look.window, [window = look.window](double value) {
                const double fraction = window.fraction_of(value);
                return mixed({1, 1, 1}, fraction < 0.5 ? negative_colour : positive_colour, std::abs(2 * fraction - 1));
            }};
}

void draw_legend_and_text(const Canvas& canvas, const Content& content, const Annotations& wanted, Ink ink) {
    if (wanted.has_legend) draw_legend(canvas, content, ink);
    // Below the letter that names the top side.
    if (!wanted.text.empty()) canvas.write(wanted.text, canvas.place({0.5, 0}, 28), {0.5, 0}, ink);
}

/// The orientation marker: the patient axes as spokes, drawn back to front. A grid without orientation gets X, Y and Z.
void draw_marker(const Canvas& canvas, const Grid& grid, const Camera& camera) {
    struct Spoke {
        Vector3 way;
        char letter;
        Ink ink;
    };
    constexpr std::array<Ink, 3> inks{{{{0.94F, 0.47F, 0.43F}}, {{0.47F, 0.80F, 0.53F}}, {{0.45F, 0.68F, 1}}}};
    std::vector<Spoke> spokes;
    for (int axis = 0; axis < 3; ++axis) {
        const Vector3 way = grid.oriented ? Grid().axes[axis] : grid.axes[axis];
        spokes.push_back({way, (grid.oriented ? "LPS" : "XYZ")[axis], inks.at(axis)});
        if (grid.oriented) spokes.push_back({-way, "RAI"[axis], inks.at(axis)});
    }
    std::ranges::sort(spokes, {}, [&](const Spoke& spoke) { return dot(spoke.way, camera.back); });
    const Point middle = canvas.place({0, 1}, 46);
    const double length = 29 * canvas.scale();
    for (const auto& [way, letter, ink] : spokes) {
        const Point tip{middle.x + length * dot(way, camera.right()), middle.y - length * dot(way, camera.up)};
        const Ink shade{mixed(ink.colour, {0.3F, 0.3F, 0.33F}, dot(way, camera.back) < -0.01 ? 0.45 : 0)};
        canvas.line(middle, tip, shade, 1.5);
        canvas.disc(tip, 9, shade);
        canvas.write(std::string(1, letter), tip, {0.5, 0.5}, dark_ink);
    }
}

void name_sides(const Canvas& canvas, const SliceFrame& frame) {
    const auto write = [&](char letter, Point anchor) { canvas.caption(std::string(1, letter), anchor, bright_ink); };
    if (frame.grid().oriented) {
        const auto letter_of = [](const Vector3& way) {
            const int axis = SlicePlane{.normal = way}.steepest_axis();
            return (way[axis] < 0 ? "RAI" : "LPS")[axis];
        };
        write(letter_of(-frame.rightward()), {0, 0.5});
        write(letter_of(frame.rightward()), {1, 0.5});
        write(letter_of(-frame.downward()), {0.5, 0});
        write(letter_of(frame.downward()), {0.5, 1});
        return;
    }
    // Each letter goes on the side where its index is highest.
    const Vector3 right = frame.index_at({1, 0}) - frame.index_at({0, 0});
    const Vector3 down = frame.index_at({0, 1}) - frame.index_at({0, 0});
    write("XYZ" [frame.axes().across], { right[frame.axes().across] > 0 ? 1.0 : 0.0, 0.5 });
    write("XYZ" [frame.axes().down], { 0.5, down[frame.axes().down] > 0 ? 1.0 : 0.0 });
}

}  // namespace

View without_keys(View view) {
    view.annotations = {.has_marker = view.annotations.has_marker, .has_scale_bar = view.annotations.has_scale_bar};
    return view;
}

void annotate_volume(const Canvas& canvas, const Content& content, const View& view, bool is_transparent) {
    const Annotations& wanted = view.annotations;
    const Grid& grid = content.layers.grid();
    const bool is_on_light = is_light(view.rendering.background);
    const Ink ink = is_on_light || is_transparent ? ink_on_light : ink_on_dark;
    const Rectangle& area = canvas.area();
    for (CaptionedMeasurement shown : content.measurements) {
        // The values within a region belong to its slice.
        if (shown.measurement.is_region()) shown.caption.clear();
        draw_measurement(canvas, shown, [&](const Vector3& position) { return view.camera.pixel_of(position, area); });
    }
    if (wanted.has_marker) draw_marker(canvas, grid, view.camera);
    if (wanted.has_scale_bar) draw_scale_bar(canvas, std::min(area.width, area.height) / view.camera.span(), grid, ink);
    draw_legend_and_text(canvas, content, wanted, ink);
    if (!wanted.has_colour_bar) return;
    const auto make = [&](const StagedIntensity& intensity, const Look& look) {
        if (view.rendering.mode == Mode::mip) return projection_bar(intensity, look, is_on_light);
        return ColourBar{"", look.transfer.range(),
                         [transfer = look.transfer](double value) { return transfer.at(value).colour; }};
    };
    draw_colour_bars(canvas, colour_bars(content, view, Pane::whole, make), ink);
}

void annotate_slice(const Canvas& canvas, const Content& content, const View& view, const SliceFrame& frame,
                    Pane pane) {
    const Annotations& wanted = view.annotations;
    for (const CaptionedMeasurement& shown : content.measurements) {
        draw_measurement(canvas, shown, [&](const Vector3& position) {
            return frame.holds(position) ? std::optional(frame.pixel_at(position)) : std::nullopt;
        });
    }
    if (wanted.has_marker) name_sides(canvas, frame);
    if (wanted.has_scale_bar) draw_scale_bar(canvas, frame.pixels_per_length(), frame.grid(), ink_on_dark);
    if (pane != Pane::fused_only) draw_legend_and_text(canvas, content, wanted, ink_on_dark);
    if (!wanted.has_colour_bar) return;
    const auto make = [](const StagedIntensity& intensity, const Look& look) {
        return window_bar(look, intensity.header.is_inverted);
    };
    draw_colour_bars(canvas, colour_bars(content, view, pane, make), ink_on_dark);
}

}  // namespace voxwright
