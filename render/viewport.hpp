#pragma once

#include <memory>

#include "core/picture.hpp"
#include "render/interop/staging.hpp"
#include "render/layout.hpp"
#include "render/overlay/guides.hpp"

namespace voxwright {

/// A scene that may need another look than the view's.
struct Exhibit {
    Layers layers;
    Look look;
};

/// What the views show.
struct Display {
    Layers layers;
    /// The input of the step, if it is to be shown beside the result.
    Exhibit before;
    /// For each axis, what stands in for the scene while it holds the slice: an early part of a result that is still on
    /// its way, or the full detail of one that is drawn reduced.
    std::array<Exhibit, 3> slices;
    std::array<Layers, 3> slices_before;
    /// Its intensities tell how unsure the classifier is.
    Layers uncertainty;
};

struct BrushOutline {
    Point centre;
    /// In the grid's unit.
    double radius = 1;
    Colour colour{};
    /// The places of a stroke in the 3D view so far.
    std::vector<Point> trail;
};

/// What one frame of the viewport shows beside the scene.
struct Decoration {
    /// For each plane, as `SliceExtras` takes them.
    std::array<std::vector<std::uint8_t>, 3> strokes;
    std::vector<LabelName> classes;
    std::optional<Point> pointer;
    std::optional<BrushOutline> brush;
    std::optional<Region> box;
    bool shows_clip_handles = false;
    /// The slices tint the intensities within it.
    std::optional<ValueRange> undecided;
    /// The viewport adds its own times to these, and the value under the pointer. With none, it shows no table.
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
    /// `scale` is the number of pixels for each unit of the interface.
    void draw(unsigned framebuffer, double scale, const Layout& layout, const View& view, const Decoration& decoration);

    /// Whether the 3D picture has its full quality. Until then, call `refine` when idle, and draw when it returns true.
    [[nodiscard]] bool is_final() const;
    [[nodiscard]] bool is_refining() const;
    bool refine();

    /// What the last frame showed at a pixel of any view.
    std::optional<Hit> pick(const Layout& layout, const View& view, Point pixel);

    /// The same for many pixels of the 3D view.
    std::vector<std::optional<Hit>> pick_in_volume(const Layout& layout, std::vector<Point> pixels);
    /// A small picture of the scene's intensities in another view. Its colours are premultiplied.
    Picture thumbnail(const View& view, int side);
    /// The table of the last frame.
    [[nodiscard]] const std::vector<Fact>& facts() const;

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace voxwright
