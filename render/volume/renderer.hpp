#pragma once

#include <span>

#include "render/volume/slicer.hpp"

namespace voxwright {

/// Draws a shot in any mode, a few pieces at a time, and accumulates the mean of its passes.
class Renderer {
public:
    /// Starts drawing the part of the picture that `tile` selects. The layers must not change until all passes are
    /// done.
    void begin(const LayerTextures& textures, const Shot& shot, const Pass& tile);
    /// Draws up to `pieces` pieces of the current pass. Returns whether that completed the pass and so changed the
    /// picture.
    bool draw(int pieces);
    /// Like `draw`, with as many pieces as should take this long, up to `most_pieces`. It waits for them.
    bool draw_for(double milliseconds, int most_pieces);
    void finish();
    [[nodiscard]] bool is_done() const { return pass_.index >= shading_.shot().passes; }

    /// The picture's alpha is premultiplied.
    [[nodiscard]] const gl::Texture& picture() const { return mean_.texture(); }

    /// May be called while a shot of the same layers is being drawn.
    std::vector<std::optional<Hit>> pick(const LayerTextures& textures, Shot shot, std::span<const Point> pixels);

private:
    void add_pass_to_mean();

    Shading shading_;
    Slicer slicer_;
    gl::Program accumulate_{{"accumulate.comp"}, ""};
    Target frame_, mean_;
    Pass pass_;
    int piece_count_ = 0;
    int pieces_drawn_ = 0;
    int pieces_per_turn_ = 1;
};

/// Draws a picture of a `Renderer` over a background, into the current viewport.
class Presenter {
public:
    void draw(const gl::Texture* picture, std::optional<Colour> background) const;

private:
    gl::ScreenPass pass_{{"present.frag"}};
};

}  // namespace voxwright
