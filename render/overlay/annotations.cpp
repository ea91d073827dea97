#include "render/overlay/annotations.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>

namespace voxwright {

namespace {

constexpr Ink ruler_ink{{1, 0.86F, 0.3F}};
constexpr Ink ink_on_dark{bright_ink.colour, 1, dark_ink.colour};
constexpr Ink ink_on_light{dark_ink.colour, 1, Colour{1, 1, 1}};

/// The largest of 1, 2 and 5 times a power of ten that is at most `most`.
double round_down(double most) {
    const double power = std::pow(10, std::floor(std::log10(most)));
    for (const double factor : {5, 2}) {
        if (factor * power <= most) return factor * power;
    }
    return power;
}

void draw_scale_bar(const Canvas& canvas, double pixels_per_length, const Grid& grid, Ink ink) {
    const double length = round_down(0.25 * canvas.area().width / pixels_per_length);
    const Point end = canvas.place({1, 1}, 14);
    const double start = end.x - length * pixels_per_length;
    canvas.fill({start, end.y - 4 * canvas.scale()}, end, ink);
    canvas.write(length_text(length, grid), {(start + end.x) / 2, end.y - 7 * canvas.scale()}, {0.5, 1}, ink);
}

void draw_colour_bar(const Canvas& canvas, const ValueRange& range, const std::function<Colour(double)>& colour_at,
                     Ink ink) {
    const double height = std::min(0.45 * canvas.area().height, 240 * canvas.scale());
    const Point top = canvas.place({1, 0}, 18);
    const double left = top.x - 12 * canvas.scale();
    constexpr int bands = 128;
    const auto y_of = [&](double fraction) { return top.y + (1 - fraction) * height; };
    for (int band = 0; band < bands; ++band) {
        canvas.fill({left, y_of((band + 1.0) / bands)}, {top.x, y_of(1.0 * band / bands)},
                    {colour_at(range.at((band + 0.5) / bands))});
    }
    const double step = round_down(range.width() / 2.5);
    const double first = std::ceil(range.low / step);
    for (int tick = 0; tick < 8 && (first + tick) * step <= range.high; ++tick) {
        const double value = (first + tick) * step;
        const double y = y_of(range.fraction_of(value));
        canvas.line({left - 4 * canvas.scale(), y}, {left, y}, ink);
        canvas.write(fmt::format("{:.6g}", value), {left - 7 * canvas.scale(), y}, {1, 0.5}, ink);
    }
}

void draw_window_bar(const Canvas& canvas, const ValueRange& window, bool diverges, bool is_inverted, Ink ink) {
    const auto colour_at = [&](double value) {
        const double fraction = window.fraction_of(value);
        const Colour ground = is_inverted ? Colour{1, 1, 1} : Colour{};
        if (diverges)
            return mixed(ground, fraction < 0.5 ? negative_colour : positive_colour, std::abs(2 * fraction - 1));
        return mixed(ground, is_inverted ? Colour{} : Colour{1, 1, 1}, fraction);
    };
    draw_colour_bar(canvas, window, colour_at, ink);
}

void draw_ruler(const Canvas& canvas, const Ruler& ruler, Point from, Point to, const Grid& grid) {
    canvas.line(from, to, {{}, 0.6F}, 3.5);
    canvas.line(from, to, ruler_ink, 1.5);
    for (const Point end : {from, to}) canvas.disc(end, 3, ruler_ink);
    const std::string text = length_text(glm::distance(ruler.to, ruler.from), grid);
    const Point size = canvas.size_of(text);
    const Point middle{(from.x + to.x) / 2, (from.y + to.y) / 2 - size.y};
    canvas.fill({middle.x - 0.6 * size.x, middle.y - 0.6 * size.y}, {middle.x + 0.6 * size.x, middle.y + 0.6 * size.y},
                {dark_ink.colour, 0.8F}, 3);
    canvas.write(text, middle, {0.5, 0.5}, ruler_ink);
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

void name_sides(const Canvas& canvas, const Grid& grid, const SliceFrame& frame, Plane plane) {
    const auto write = [&](char letter, Point anchor) { canvas.caption(std::string(1, letter), anchor, bright_ink); };
    if (grid.oriented) {
        constexpr std::array<std::string_view, 3> sides{"RLAP", "RLSI", "APSI"};
        constexpr std::array<Point, 4> anchors{{{0, 0.5}, {1, 0.5}, {0.5, 0}, {0.5, 1}}};
        for (std::size_t i = 0; i < anchors.size(); ++i)
            write(sides.at(static_cast<std::size_t>(plane))[i], anchors.at(i));
        return;
    }
    // Each letter goes on the side where its index is highest.
    const Vector3 way = frame.index_at({1, 1}) - frame.index_at({0, 0});
    write("XYZ" [frame.axes().across], { way[frame.axes().across] > 0 ? 1.0 : 0.0, 0.5 });
    write("XYZ" [frame.axes().down], { 0.5, way[frame.axes().down] > 0 ? 1.0 : 0.0 });
}

}  // namespace

std::string length_text(double length, const Grid& grid) {
    if (!grid.physical) return fmt::format("{:.4g} voxels", length);
    return length < 1 ? fmt::format("{:.3g} µm", 1000 * length) : fmt::format("{:.4g} mm", length);
}

void annotate_volume(const Canvas& canvas, const Layers& layers, const View& view, bool is_transparent) {
    const Annotations& wanted = view.annotations;
    const bool is_on_light = is_light(view.rendering.background);
    const Ink ink = is_on_light || is_transparent ? ink_on_light : ink_on_dark;
    const Rectangle& area = canvas.area();
    for (const Ruler& ruler : wanted.rulers) {
        const auto from = view.camera.pixel_of(ruler.from, area);
        const auto to = view.camera.pixel_of(ruler.to, area);
        if (from && to) draw_ruler(canvas, ruler, *from, *to, layers.grid());
    }
    if (wanted.has_marker) draw_marker(canvas, layers.grid(), view.camera);
    if (wanted.has_scale_bar)
        draw_scale_bar(canvas, std::min(area.width, area.height) / view.camera.span(), layers.grid(), ink);
    if (!wanted.has_colour_bar || !layers.intensity) return;
    if (view.rendering.mode == Mode::mip)
        return draw_window_bar(canvas, view.look.projected_range(layers.intensity->histogram), view.look.diverges,
                               is_on_light, ink);
    const TransferFunction& transfer = view.look.transfer;
    draw_colour_bar(
        canvas, transfer.range(), [&](double value) { return transfer.at(value).colour; }, ink);
}

void annotate_slice(const Canvas& canvas, const Grid& grid, const View& view, const SliceFrame& frame, Plane plane,
                    bool is_inverted) {
    const int through = frame.axes().through;
    for (const Ruler& ruler : view.annotations.rulers) {
        const Vector3 from = grid.index_of(ruler.from);
        const Vector3 to = grid.index_of(ruler.to);
        const double slice = centre_of(view.cursor)[through];
        if (std::abs(from[through] - slice) < 0.5 && std::abs(to[through] - slice) < 0.5)
            draw_ruler(canvas, ruler, frame.pixel_of(from), frame.pixel_of(to), grid);
    }
    if (view.annotations.has_marker) name_sides(canvas, grid, frame, plane);
    if (view.annotations.has_scale_bar) draw_scale_bar(canvas, frame.pixels_per_length(), grid, ink_on_dark);
    if (view.annotations.has_colour_bar)
        draw_window_bar(canvas, view.look.window, view.look.diverges, is_inverted && !view.look.diverges, ink_on_dark);
}

}  // namespace voxwright
