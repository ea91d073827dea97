#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "core/label_colour.hpp"
#include "render/slice_frame.hpp"

struct ImDrawList;
struct ImGuiContext;

namespace voxwright {

struct Ink {
    Colour colour{1, 1, 1};
    float alpha = 1;
    /// An outline around text, and above and below fills, so that they are visible on any background.
    std::optional<Colour> rim;
};

inline constexpr Ink bright_ink{{0.89F, 0.90F, 0.93F}};
inline constexpr Ink dim_ink{{0.57F, 0.61F, 0.66F}};
inline constexpr Ink dark_ink{{0.08F, 0.09F, 0.11F}};
inline constexpr Ink accent_ink{{0.30F, 0.62F, 0.98F}};
inline constexpr Ink ink_on_dark{bright_ink.colour, 1, dark_ink.colour};
inline constexpr Ink ink_on_light{dark_ink.colour, 1, Colour{1, 1, 1}};

/// Draws lines and text over one view. Positions are in pixels; widths and radii are in device-independent pixels.
class Canvas {
public:
    Canvas(const Rectangle& area, double scale);
    ~Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    [[nodiscard]] const Rectangle& area() const { return area_; }
    /// The device pixel ratio.
    [[nodiscard]] double scale() const { return scale_; }
    /// The point `margin` units inside a corner, a side or the centre, which `anchor` selects from (0, 0) to (1, 1).
    [[nodiscard]] Point place(Point anchor, double margin) const;
    [[nodiscard]] Point size_of(const std::string& text) const;

    void line(Point from, Point to, Ink ink, double width = 1) const;
    void outline(std::span<const Point> corners, Ink ink, double width = 1) const;
    void disc(Point centre, double radius, Ink ink) const;
    void circle(Point centre, double radius, Ink ink, double width) const;
    void fill(Point from, Point to, Ink ink, double rounding = 0) const;
    /// `anchor` selects the point of the text that is put at `place`.
    void write(const std::string& text, Point place, Point anchor, Ink ink) const;
    /// Writes text on a dark background, so that it is legible over any picture. `anchor` is also passed to `place`.
    void caption(const std::string& text, Point anchor, Ink ink) const;

private:
    Rectangle area_;
    double scale_;
    ImDrawList& list_;
};

/// A context of Dear ImGui.
class Overlay {
public:
    /// `scale` is the device pixel ratio.
    explicit Overlay(double scale);
    ~Overlay();
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;

    [[nodiscard]] double scale() const { return scale_; }

    /// Canvases may be created within its scope. Dear ImGui has one current context for all threads, so frames are
    /// serialised.
    class Frame {
    public:
        Frame(const Overlay& overlay, int width, int height);
        ~Frame();
        Frame(const Frame&) = delete;
        Frame& operator=(const Frame&) = delete;

        /// Draws part of the frame into the current framebuffer.
        void draw(const Rectangle& part) const;

    private:
        std::scoped_lock<std::mutex> turn_;
        ImGuiContext* context_;
    };

private:
    ImGuiContext* context_ = nullptr;
    double scale_;
};

}  // namespace voxwright
