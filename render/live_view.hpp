#pragma once

#include <optional>

#include "render/slicer.hpp"

namespace voxwright {

/// The 3D view of the window. It keeps its last picture. Where a full frame is slow, a change first gives a coarse
/// one at once, and the full one is then drawn over several turns of the event loop.
class LiveView {
public:
    /// Draws anew only if the scene or the shot has changed.
    void update(const SceneTextures& textures, const Shot& shot);

    [[nodiscard]] bool is_final() const { return is_final_; }
    [[nodiscard]] bool is_refining() const { return !is_final_ && refined_for_.has_value(); }
    /// Works on the full frame for about one frame's time.
    void refine(const SceneTextures& textures);

    std::optional<Hit> pick(const SceneTextures& textures, Point pixel) {
        return slicer_.pick(textures, wanted_, pixel);
    }

    [[nodiscard]] const gl::Texture& picture() const { return picture_; }
    /// What the picture on show took to draw.
    [[nodiscard]] double milliseconds() const { return milliseconds_; }

private:
    void publish(const Shot& shot, double milliseconds);

    Slicer slicer_;
    gl::Texture picture_;
    glm::ivec2 picture_size_{};
    double milliseconds_ = 0;

    Shot wanted_;
    int revision_ = -1;
    bool is_final_ = true;
    std::optional<double> refined_for_;  // milliseconds spent on the full frame, once it is begun
    double cost_of_full_frame_ = 2000;   // in milliseconds, estimated from the last frame
};

}  // namespace voxwright
