#pragma once

#include "render/layer_textures.hpp"

namespace voxwright {

/// Empty-space skipping: a distance map that holds, for each brick, the distance to the nearest visible brick.
class EmptySpace {
public:
    /// `visible` holds the value ranges with non-zero opacity. Does nothing unless they or the layers have changed.
    void update(const LayerTextures& textures, std::vector<ValueRange> visible);
    /// For bricks.glsl.
    void bind(const gl::Instance& instance) const;

private:
    gl::Program mark_{{"clearance.comp"}, "#define MARKS 1"};
    gl::Program measure_{{"clearance.comp"}, "#define MARKS 0"};
    std::array<gl::Texture, 2> clearances_;
    glm::ivec3 counts_{};
    glm::vec3 bricks_per_unit_{};
    std::vector<ValueRange> visible_;
    int content_ = -1;
};

}  // namespace voxwright
