#pragma once

#include <memory>

#include "render/interop/staging.hpp"
#include "render/overlay.hpp"

namespace voxwright {

/// A scene that may need another look than the view's.
struct Exhibit {
    Scene scene;
    Look look;
};

/// What the views show.
struct Display {
    Scene scene;
    /// The input of the step, if it is to be shown beside the result.
    Exhibit before;
    /// For each axis, one slice of a result that is still on its way.
    std::array<Exhibit, 3> early_slices;
};

/// What one frame of the viewport shows beside the scene.
struct Decoration {
    /// For each plane, as `SliceDrawer` takes them.
    std::array<std::vector<std::uint8_t>, 3> strokes;
    std::optional<Point> pointer;
    std::optional<BrushOutline> brush;
    std::optional<Region> box;
    /// The slices tint the intensities within it.
    std::optional<ValueRange> doubt;
    /// The viewport adds its own times to these, and the value under the pointer. With none, it shows no table.
    std::vector<Fact> facts;
    /// Shown while the scene is empty.
    std::string invitation;
};

/// The one surface that holds the 3D view and the three slice views. Its OpenGL context must be current in every call.
class Viewport {
public:
    Viewport(const Device& device, const OverlayStyle& style);
    ~Viewport();
    Viewport(const Viewport&) = delete;
    Viewport& operator=(const Viewport&) = delete;

    void show(const Display& display);
    void draw(unsigned framebuffer, const Layout& layout, const View& view, const Decoration& decoration);

    /// Whether the 3D picture has its full quality. Until then, call `refine` when idle, and draw once more after it.
    [[nodiscard]] bool is_final() const;
    [[nodiscard]] bool is_refining() const;
    void refine();

    /// What the last frame showed at a pixel of any view.
    std::optional<Hit> pick(const Layout& layout, const View& view, Point pixel);

    /// The table of the last frame.
    [[nodiscard]] const std::vector<Fact>& facts() const;

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace voxwright
