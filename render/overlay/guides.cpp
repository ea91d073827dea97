#include "render/overlay/guides.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "render/slice_controls.hpp"

namespace voxwright {

namespace {

constexpr Ink plane_ink{{1, 0.62F, 0.25F}};

Ink ink_of(Plane plane, float alpha) {
    constexpr std::array<Colour, 3> colours{{{0.94F, 0.47F, 0.43F}, {0.47F, 0.80F, 0.53F}, {0.92F, 0.80F, 0.39F}}};
    return {colours.at(static_cast<std::size_t>(plane)), alpha};
}

}  // namespace

void caption_slice(const Canvas& canvas, const View& view, const SliceFrame& frame, Plane plane) {
    const Grid& grid = frame.grid();
    const SliceAxes& axes = frame.axes();
    // Each line has the colour of the view whose slice it marks, and leaves a gap at the voxel itself.
    const Point cross = frame.pixel_of(view.cursor_index());
    const double far = std::hypot(cross.x, cross.y) + 2.0 * (canvas.area().width + canvas.area().height);
    for (const CrosshairArm& arm : crosshair_arms(view, frame, plane)) {
        const auto at = [&](double pixels) {
            return Point{cross.x + pixels * arm.way.x, cross.y + pixels * arm.way.y};
        };
        canvas.line(at(9 * canvas.scale()), at(far), ink_of(arm.marked, 0.43F));
    }

    constexpr std::array titles{"Axial", "Coronal", "Sagittal"};
    std::string title =
        grid.oriented ? titles.at(static_cast<std::size_t>(plane)) : std::string{"XYZ"[axes.across], "XYZ"[axes.down]};
    if ((grid.oriented || frame.is_oblique()) && frame.tilt_degrees() >= 0.5) {
        // In a narrow view, a single line of text would overlap the orientation letter in the middle.
        const bool is_narrow = canvas.area().width < 320 * canvas.scale();
        title += fmt::format("{}tilted {:.0f}°", is_narrow ? "\n" : ", ", frame.tilt_degrees());
    }
    canvas.caption(title, {0, 0}, ink_of(plane, 1));
    const int radius = frame.slab_reach(view.slab_thickness);
    const std::string slab = radius > 0 ? fmt::format(" ± {}", radius) : "";
    canvas.caption(frame.is_oblique() ? "oblique" + slab
                                      : fmt::format("{} = {}{}", "xyz"[axes.through], view.cursor[axes.through], slab),
                   {0, 1}, dim_ink);
}

void draw_turning_handles(const Canvas& canvas, const View& view, const SliceFrame& frame, Plane plane) {
    for (const CrosshairArm& arm : crosshair_arms(view, frame, plane)) {
        canvas.disc(arm.handle, 5.5, {{}, 0.6F});
        canvas.circle(arm.handle, 4, ink_of(arm.marked, 1), 1.5);
    }
}

void draw_slice_slider(const Canvas& canvas, const SliceFrame& frame, Plane plane) {
    const SliceSlider slider(frame, canvas.scale());
    canvas.line(slider.top(), slider.bottom(), {dim_ink.colour, 0.55F}, 2);
    canvas.disc(slider.knob(), 6, {{}, 0.6F});
    canvas.disc(slider.knob(), 5, ink_of(plane, 1));
}

void outline_brush(const Canvas& canvas, Point centre, double radius, const Colour& colour) {
    canvas.circle(centre, radius / canvas.scale(), {{}, 0.63F}, 3);
    canvas.circle(centre, radius / canvas.scale(), {colour}, 1.5);
}

void trace_tool(const Canvas& canvas, std::span<const Point> path, std::span<const Point> seeds) {
    if (!path.empty()) {
        canvas.outline(path, dark_ink, 3);
        canvas.outline(path, bright_ink, 1.5);
        canvas.disc(path.front(), 4, accent_ink);
    }
    for (const Point& seed : seeds) {
        canvas.disc(seed, 6, dark_ink);
        canvas.disc(seed, 4, bright_ink);
    }
}

void count_triangles(const Canvas& canvas, const std::vector<Mesh>& meshes) {
    std::size_t count = 0;
    for (const Mesh& mesh : meshes) count += mesh.triangles.size();
    canvas.caption(fmt::format("{} triangles", count), {1, 0}, bright_ink);
}

void outline_box(const Canvas& canvas, const Region& box, const SliceFrame& frame) {
    // From -1 to 1 over the box.
    const auto at = [&](double across, double down) {
        Vector3 index{};
        for (const auto& [axis, share] : {std::pair(frame.axes().across, across), {frame.axes().down, down}})
            index[axis] = std::lerp(box.low[axis], box.high[axis], (share + 1) / 2);
        return frame.pixel_of(index);
    };
    canvas.outline(std::array{at(-1, -1), at(1, -1), at(1, 1), at(-1, 1)}, accent_ink);
    if (box.is_cylinder && frame.axes().through == 2) {
        std::vector<Point> ellipse;
        ellipse.reserve(64);
        for (int corner = 0; corner < 64; ++corner)
            ellipse.push_back(at(std::cos(corner * std::numbers::pi / 32), std::sin(corner * std::numbers::pi / 32)));
        canvas.outline(ellipse, accent_ink);
    }
    for (const Point handle : {at(-1, 0), at(1, 0), at(0, -1), at(0, 1)}) canvas.disc(handle, 5, accent_ink);
}

void outline_clipping(const Canvas& canvas, const Grid& grid, const View& view) {
    const auto line = [&](const Vector3& start, const Vector3& end, Ink ink) {
        const auto from = view.camera.pixel_of(start, canvas.area());
        const auto to = view.camera.pixel_of(end, canvas.area());
        if (from && to) canvas.line(*from, *to, {ink.colour, 0.75F});
    };
    const Clipping& clipping = view.rendering.clipping;
    const auto corner = [&](int bits) {
        return crop_position(clipping, grid, centre_of({bits & 1, bits >> 1 & 1, bits >> 2}));
    };
    for (int from = 0; from < 8; ++from) {
        for (const int bit : {1, 2, 4}) {
            if ((from & bit) == 0) line(corner(from), corner(from | bit), accent_ink);
        }
    }
    for (const ClipPlane& plane : clipping.planes) {
        const Vector3 aside =
            cross(plane.normal, std::abs(plane.normal[2]) < 0.9 ? Vector3{0, 0, 1} : Vector3{1, 0, 0});
        const Vector3 across = aside * (longest_side(grid) / 3 / glm::length(aside));
        const auto rim = [&](int step) {
            const double angle = step * std::numbers::pi / 32;
            return plane.point - across * std::cos(angle) - cross(plane.normal, across) * std::sin(angle);
        };
        for (int step = 0; step < 64; ++step) line(rim(step), rim(step + 1), plane_ink);
    }
    for (const ClipHandle& handle : clip_handles(clipping, grid)) {
        if (handle.kind == ClipHandle::Kind::tilt)
            line(clipping.planes.at(handle.index).point, handle.position, plane_ink);
        const auto pixel = view.camera.pixel_of(handle.position, canvas.area());
        if (!pixel) continue;
        canvas.disc(*pixel, 7, dark_ink);
        const Ink ink = handle.kind == ClipHandle::Kind::side ? accent_ink : plane_ink;
        if (handle.kind == ClipHandle::Kind::tilt) {
            canvas.circle(*pixel, 4.5, ink, 2);
        } else {
            canvas.disc(*pixel, 5.5, ink);
        }
    }
}

void mark_split(const Canvas& canvas, int x, bool with_words) {
    const double bottom = canvas.place({0, 1}, 0).y;
    canvas.line({1.0 * x, canvas.place({0, 0}, 0).y}, {1.0 * x, bottom}, bright_ink);
    if (!with_words) return;
    const double margin = 8 * canvas.scale();
    canvas.write("Before", {x - margin, bottom - margin}, {1, 1}, bright_ink);
    canvas.write("After", {x + margin, bottom - margin}, {0, 1}, bright_ink);
}

void outline_figure(const Canvas& canvas, Point shape) {
    const Rectangle& area = canvas.area();
    const double factor = (std::min(area.width, area.height) - 2.0) / std::min(shape.x, shape.y) / 2;
    const auto corner = [&](int right, int down) {
        return Point{area.centre().x + right * factor * shape.x, area.centre().y + down * factor * shape.y};
    };
    canvas.outline(std::array{corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)}, {accent_ink.colour, 0.7F});
}

void list_facts(const Canvas& canvas, std::vector<Fact> facts, bool with_details) {
    std::erase_if(facts, [&](const Fact& fact) { return fact.is_detail && !with_details; });
    if (facts.empty()) return;
    double name_width = 0;
    double value_width = 0;
    for (const Fact& fact : facts) {
        name_width = std::max(name_width, canvas.size_of(fact.name).x);
        value_width = std::max(value_width, canvas.size_of(fact.value).x);
    }
    const double margin = 9 * canvas.scale();
    const double line = 1.2 * canvas.size_of("A").y;
    Point place = canvas.place({0, 0}, 9);
    canvas.fill({place.x - margin / 2, place.y - margin / 2},
                {place.x + name_width + value_width + 1.5 * margin,
                 place.y + line * static_cast<double>(facts.size()) + margin / 4},
                {{0.04F, 0.05F, 0.06F}, 0.8F}, 4);
    for (const Fact& fact : facts) {
        canvas.write(fact.name, place, {0, 0}, dim_ink);
        canvas.write(fact.value, {place.x + name_width + margin, place.y}, {0, 0}, bright_ink);
        place.y += line;
    }
}

}  // namespace voxwright
