#pragma once

#include <memory>

#include "render/interop/staging.hpp"
#include "render/overlay.hpp"

namespace voxwright {

/// What one frame of the viewport shows beside the scene.
struct Decoration {
    /// For each plane, as `SliceDrawer` takes them.
    std::array<std::vector<std::uint8_t>, 3> strokes;
    std::optional<Point> pointer;
    std::optional<BrushOutline> brush;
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

    void show(const Scene& scene);
    void draw(unsigned framebuffer, const Layout& layout, const View& view, const Decoration& decoration);

    /// Whether the 3D picture has its full quality. Until then, call `refine` when idle, and draw once more after it.
    [[nodiscard]] bool is_final() const;
    [[nodiscard]] bool is_refining() const;
    void refine();

    /// The table of the last frame.
    [[nodiscard]] const std::vector<Fact>& facts() const;

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace voxwright
