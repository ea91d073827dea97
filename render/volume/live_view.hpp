#pragma once

#include "render/volume/renderer.hpp"

namespace voxwright {

/// The window's 3D view, with progressive refinement. It caches its last picture. After a change it draws one pass at
/// once, at reduced quality if a full pass is slow. The smooth picture is then drawn over several turns of the event
/// loop.
class LiveView {
public:
    /// Redraws only if the layers or the shot have changed.
    void update(const LayerTextures& textures, const Shot& shot);

    [[nodiscard]] bool is_final() const { return is_refining_ && renderer_.is_done(); }
    [[nodiscard]] bool is_refining() const { return is_refining_ && !renderer_.is_done(); }
    [[nodiscard]] bool is_coarse() const { return is_coarse_; }
    /// Works for about one frame's time. Returns whether the picture has changed.
    bool refine(const LayerTextures& textures);

    std::vector<std::optional<Hit>> pick(const LayerTextures& textures, std::span<const Point> pixels) {
        return renderer_.pick(textures, wanted_, pixels);
    }
    [[nodiscard]] const gl::Texture& picture() const { return renderer_.picture(); }
    /// The time that the last pass took to draw.
    [[nodiscard]] double milliseconds() const { return milliseconds_; }

private:
    Renderer renderer_;
    Shot wanted_;
    int revision_ = -1;
    bool is_refining_ = false;
    bool is_coarse_ = false;
    double milliseconds_ = 0;
    double spent_on_pass_ = 0;

    /// The fraction of a full pass that fits the time of an interactive frame, estimated from the last few frames.
    double affordable_share_ = 0.03;
};

}  // namespace voxwright
