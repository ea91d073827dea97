#pragma once

#include <memory>

#include "core/picture.hpp"
#include "render/content.hpp"
#include "render/interop/staging.hpp"
#include "render/layout.hpp"
#include "render/overlay/guides.hpp"

namespace voxwright {

/// Layers that may need a different look from the view's.
struct Exhibit {
    Layers layers;
    Look look;
};

/// What the views show.
struct Display {
    Content content;
    /// The input of the step, if it is to be shown beside the result.
    Exhibit before;
    /// For each axis, layers that replace the main ones while they contain the current slice: an early part of a result
    /// that is still being computed, or the full resolution of one that is drawn downsampled.
    std::array<Exhibit, 3> slices;
    std::array<Layers, 3> slices_before;
    /// A layer whose intensities are the classifier's uncertainty.
    Layers uncertainty;
};

struct BrushOutline {
    Point centre;
    /// In the grid's unit.
    double radius = 1;
    Colour colour{};
    /// The points of the current stroke in the 3D view.
    std::vector<Point> trail;
};

/// What one frame of the viewport shows in addition to the layers.
struct Decoration {
    /// For each plane, as `SliceExtras` takes them.
    std::array<std::vector<std::uint8_t>, 3> strokes;
    std::vector<LabelName> classes;
    double stroke_opacity = 1;
    /// Side by side, this and the brush are in the left half.
    std::optional<Point> pointer;
    std::optional<BrushOutline> brush;
    /// The polygon that is being drawn, and the first seed of a tool that takes two.
    std::vector<Point> tool_path, tool_seeds;
    std::optional<Region> box;
    bool shows_clip_handles = false;
    /// For the slice under the pointer.
    bool shows_turning_handles = false;
    /// The slices tint the intensities within this range.
    std::optional<ValueRange> undecided;
    /// The viewport adds its own timings and the value under the pointer. If this is empty, it shows no table.
    std::vector<Fact> facts;
    bool shows_details = false;
    /// The width and height of a figure, whose frame is outlined.
    std::optional<Point> figure;
};

/// The one surface that holds the 3D view and the three slice views. Its OpenGL context must be current in every call.
class Viewport {
public:
    explicit Viewport(const Device& device);
    ~Viewport();
    Viewport(const Viewport&) = delete;
    Viewport& operator=(const Viewport&) = delete;

    void show(const Display& display);
    /// `scale` is the device pixel ratio.
    void draw(unsigned framebuffer, double scale, const Layout& layout, const View& view, const Decoration& decoration);

    /// Whether the 3D picture has its full quality. Until then, call `refine` when idle, and draw when it returns true.
    [[nodiscard]] bool is_final() const;
    [[nodiscard]] bool is_refining() const;
    bool refine();

    /// What the last frame showed at a pixel of any view.
    std::optional<Hit> pick(const Layout& layout, const View& view, Point pixel);

    /// The same for many pixels of the 3D view.
    std::vector<std::optional<Hit>> pick_in_volume(const Layout& layout, std::vector<Point> pixels);
    /// A small picture of the main intensities, or of the fused layer with that name, with a different view. Its alpha
    /// is premultiplied.
    Picture thumbnail(const View& view, int side, const std::string& layer);
    /// The table of the last frame.
    [[nodiscard]] const std::vector<Fact>& facts() const;

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace voxwright
