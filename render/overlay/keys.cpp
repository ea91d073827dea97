#include "render/overlay/keys.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

namespace voxwright {

namespace {

/// The largest of 1, 2 and 5 times a power of ten that is at most `most`.
double round_down(double most) {
    const double power = std::pow(10, std::floor(std::log10(most)));
    for (const double factor : {5, 2}) {
        if (factor * power <= most) return factor * power;
    }
    return power;
}

/// A light and a dark line around a box, so that its edge shows whatever its colour and the background.
void frame_box(const Canvas& canvas, Point from, Point to, Ink ink) {
    const auto fill = [&](double margin, const Colour& colour) {
        margin *= std::round(canvas.scale());
        canvas.fill({from.x - margin, from.y - margin}, {to.x + margin, to.y + margin}, {colour});
    };
    fill(2, ink.rim.value_or(dark_ink.colour));
    fill(1, ink.colour);
}

/// `corner` is its top right. Gives the width that it takes.
double draw_colour_bar(const Canvas& canvas, const ColourBar& bar, Point corner, Ink ink) {
    const double scale = canvas.scale();
    const double height = std::min(0.4 * canvas.area().height, 240 * scale);
    const double left = corner.x - 12 * scale;
    const auto y_of = [&](double fraction) { return corner.y + (1 - fraction) * height; };
    frame_box(canvas, {left, y_of(1)}, {corner.x, y_of(0)}, ink);
    constexpr int bands = 128;
    for (int band = 0; band < bands; ++band) {
        canvas.fill({left, y_of((band + 1.0) / bands)}, {corner.x, y_of(1.0 * band / bands)},
                    {bar.colour_at(bar.range.at((band + 0.5) / bands))});
    }
    canvas.write(bar.title, {corner.x, corner.y - 9 * scale}, {1, 1}, ink);

    double width = canvas.size_of(bar.title).x;
    const double step = round_down(bar.range.width() / 2.5);
    const double first = std::ceil(bar.range.low / step);
    for (int tick = 0; tick < 8 && (first + tick) * step <= bar.range.high; ++tick) {
        const double value = (first + tick) * step;
        const double y = y_of(bar.range.fraction_of(value));
        const std::string text = fmt::format("{:.6g}", value);
        canvas.fill({left - 5 * scale, y - scale / 2}, {left, y + scale / 2}, ink);
        canvas.write(text, {left - 8 * scale, y}, {1, 0.5}, ink);
        width = std::max(width, canvas.size_of(text).x + 20 * scale);
    }
    return width;
}

void add_visible_classes(const Layers& layers, std::vector<LabelName>& classes) {
    if (!layers.labels || layers.labels->legend) return;
    for (const LabelName& name : layers.labels->header.names) {
        const bool is_hidden = name.label < palette_size && layers.labels->style.hidden[name.label];
        if (name.label != 0 && !name.is_background && !is_hidden) classes.push_back(name);
    }
}

}  // namespace

void draw_scale_bar(const Canvas& canvas, double pixels_per_length, const Grid& grid, Ink ink) {
    const double length = round_down(0.25 * canvas.area().width / pixels_per_length);
    const Point end = canvas.place({1, 1}, 14);
    const double start = end.x - length * pixels_per_length;
    canvas.fill({start, end.y - 4 * canvas.scale()}, end, ink);
    canvas.write(length_text(length, grid), {(start + end.x) / 2, end.y - 7 * canvas.scale()}, {0.5, 1}, ink);
}

void draw_colour_bars(const Canvas& canvas, const std::vector<ColourBar>& bars, Ink ink) {
    Point corner = canvas.place({1, 0}, 18);
    if (std::ranges::any_of(bars, [](const ColourBar& bar) { return !bar.title.empty(); }))
        corner.y += 16 * canvas.scale();
    for (const ColourBar& bar : bars) corner.x -= draw_colour_bar(canvas, bar, corner, ink) + 14 * canvas.scale();
}

void draw_legend(const Canvas& canvas, const Content& content, Ink ink) {
    std::vector<LabelName> classes;
    add_visible_classes(content.layers, classes);
    for (const FusedLayer& layer : content.fused) {
        if (!layer.style.is_visible) continue;
        if (const auto tint = layer.tint()) {
            classes.push_back({.name = layer.name, .colour = *tint});
        } else if (layer.layers.labels != content.layers.labels) {
            add_visible_classes(layer.layers, classes);
        }
    }
    const double scale = canvas.scale();
    const double line = 19 * scale;
    // Many classes take further columns to the left.
    const auto rows =
        std::min(std::ssize(classes), std::max<std::ptrdiff_t>(std::lround(0.4 * canvas.area().height / line), 1));
    Point corner = canvas.place({1, 1}, 16);
    corner.y -= 28 * scale + line * static_cast<double>(rows);
    double widest = 0;
    for (std::ptrdiff_t row = 0; const LabelName& name : classes) {
        const double y = corner.y + line * (static_cast<double>(row) + 0.5);
        const Point from{corner.x - 11 * scale, y - 5.5 * scale};
        const Point to{corner.x, y + 5.5 * scale};
        frame_box(canvas, from, to, ink);
        canvas.fill(from, to, {name.colour});
        canvas.write(name.name, {from.x - 7 * scale, y}, {1, 0.5}, ink);
        widest = std::max(widest, canvas.size_of(name.name).x);
        if (++row < rows) continue;
        row = 0;
        corner.x -= std::exchange(widest, 0) + 32 * scale;
    }
}

}  // namespace voxwright
