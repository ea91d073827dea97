#pragma once

#include <span>

#include "render/scene_textures.hpp"
#include "render/view.hpp"

namespace voxwright {

/// Draws one slice view into the current viewport.
class SliceDrawer {
public:
    /// `frame` lies on the original grid. `strokes` is empty, or holds the painted class of each voxel of the slice,
    /// with the `across` axis fastest. Voxels strictly within `doubt` are tinted.
    void draw(const SceneTextures& textures, const View& view, const SliceFrame& frame,
              std::span<const std::uint8_t> strokes, std::optional<ValueRange> doubt = std::nullopt);

private:
    gl::ScreenPass pass_{gl::Program::Files{"scene.glsl", "slice_view.frag"}};
    std::array<gl::Texture, 3> strokes_;  // by the axis that the view looks along
    std::array<glm::ivec2, 3> stroke_sizes_{};
};

}  // namespace voxwright
