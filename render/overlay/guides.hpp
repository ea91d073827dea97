#pragma once

#include "core/mesh.hpp"
#include "core/volume.hpp"
#include "render/clip_handles.hpp"
#include "render/overlay/overlay.hpp"

namespace voxwright {

// Overlays that are drawn in the window, but not in figures.

/// A line of the overlay's table.
struct Fact {
    std::string name;
    std::string value;
    /// Details are shown only on request.
    bool is_detail = false;
};

/// The crosshair, the view's name and its slice's number.
void caption_slice(const Canvas& canvas, const View& view, const SliceFrame& frame, Plane plane);
/// The handles that turn the crosshair.
void draw_turning_handles(const Canvas& canvas, const View& view, const SliceFrame& frame, Plane plane);
void draw_slice_slider(const Canvas& canvas, const SliceFrame& frame, Plane plane);
/// `radius` is in pixels.
void outline_brush(const Canvas& canvas, Point centre, double radius, const Colour& colour);
void trace_tool(const Canvas& canvas, std::span<const Point> path, std::span<const Point> seeds);
void count_triangles(const Canvas& canvas, const std::vector<Mesh>& meshes);
/// Draws the box with a handle on each side.
void outline_box(const Canvas& canvas, const Region& box, const SliceFrame& frame);
void outline_clipping(const Canvas& canvas, const Grid& grid, const View& view);
void mark_split(const Canvas& canvas, int x, bool with_words);
/// Outlines the part of the 3D view that a figure of this aspect ratio would contain.
void outline_figure(const Canvas& canvas, Point shape);
void list_facts(const Canvas& canvas, std::vector<Fact> facts, bool with_details);

}  // namespace voxwright
