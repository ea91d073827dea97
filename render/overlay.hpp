#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/volume.hpp"
#include "render/colour.hpp"
#include "render/layout.hpp"
#include "render/view.hpp"

struct ImGuiContext;

namespace voxwright {

/// A line of the overlay's table.
struct Fact {
    std::string name;
    std::string value;
};

struct BrushOutline {
    Point centre;
    /// In the grid's unit.
    double radius = 1;
    Colour colour{};
};

struct OverlayStyle {
    /// A TrueType file, or empty for the built-in font.
    std::string font;
    /// Pixels of the surface for each unit of the interface.
    float scale = 1;
};

/// What Dear ImGui draws over the views: captions, crosshairs, the brush, and a table of facts.
class Overlay {
public:
    explicit Overlay(const OverlayStyle& style);
    ~Overlay();
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;

    void begin(const Layout& layout);
    void annotate_slice(const Grid& grid, const View& view, Plane plane, const Rectangle& area) const;
    void outline_brush(const BrushOutline& brush, const SliceFrame& frame) const;
    /// With a handle on each side.
    void outline_box(const Region& box, const SliceFrame& frame) const;
    void mark_split(const Rectangle& area, int x, bool with_words) const;
    void list_facts(const std::vector<Fact>& facts, const Rectangle& area) const;
    static void write_centred(const std::string& text, const Rectangle& area);
    /// Draws into the current framebuffer.
    static void end();

private:
    ImGuiContext* context_;
    float scale_;
};

}  // namespace voxwright
