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
    /// Goes round text, and above and below fills, so that they show on any ground.
    std::optional<Colour> rim;
};

inline constexpr Ink bright_ink{{0.89F, 0.90F, 0.93F}};
inline constexpr Ink dim_ink{{0.57F, 0.61F, 0.66F}};
inline constexpr Ink dark_ink{{0.08F, 0.09F, 0.11F}};
inline constexpr Ink accent_ink{{0.30F, 0.62F, 0.98F}};

/// Lines and text over one view. Places are in pixels; widths and radii are in units of the interface.
class Canvas {
public:
    Canvas(const Rectangle& area, double scale);
    ~Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

    [[nodiscard]] const Rectangle& area() const { return area_; }
    /// Pixels for each unit of the interface.
    [[nodiscard]] double scale() const { return scale_; }
    /// A place that lies so many units within a corner, side or the middle, which `anchor` tells from (0, 0) to (1, 1).
    [[nodiscard]] Point place(Point anchor, double margin) const;
    [[nodiscard]] Point size_of(const std::string& text) const;

    void line(Point from, Point to, Ink ink, double width = 1) const;
    void outline(std::span<const Point> corners, Ink ink, double width = 1) const;
    void disc(Point centre, double radius, Ink ink) const;
    void circle(Point centre, double radius, Ink ink, double width) const;
    void fill(Point from, Point to, Ink ink, double rounding = 0) const;
    /// `anchor` tells which point of the text lies at `place`.
    void write(const std::string& text, Point place, Point anchor, Ink ink) const;
    /// On a dark patch, so that it can be read over any picture. `anchor` is also that of `place`.
    void caption(const std::string& text, Point anchor, Ink ink) const;

private:
    Rectangle area_;
    double scale_;
    ImDrawList& list_;
};

/// A context of Dear ImGui.
class Overlay {
public:
    /// `scale` is the number of pixels for each unit of the interface.
    explicit Overlay(double scale);
    ~Overlay();
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;

    [[nodiscard]] double scale() const { return scale_; }

    /// Canvases may be made while it lives. Dear ImGui has one current context for all threads, so frames take turns.
    class Frame {
    public:
        Frame(const Overlay& overlay, int width, int height);
        ~Frame();
        Frame(const Frame&) = delete;
        Frame& operator=(const Frame&) = delete;

        /// Draws a part of it into the current framebuffer.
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
