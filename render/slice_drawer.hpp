#pragma once

#include <map>
#include <span>

#include "render/layer_textures.hpp"
#include "render/view.hpp"

namespace voxwright {

/// What a slice shows in addition to the layers.
struct SliceExtras {
    /// Empty, or the painted class of each voxel of the slice, with the `across` axis fastest.
    std::span<const std::uint8_t> strokes;
    /// The classes give the strokes their colours.
    std::span<const LabelName> classes;
    /// Voxels strictly within this range are tinted.
    std::optional<ValueRange> undecided;
    /// A layer whose intensities are the classifier's uncertainty.
    const LayerTextures* uncertainty = nullptr;
};

class SliceDrawer {
public:
    /// Draws `part` of the frame's area into the current viewport. `frame` lies on the original grid.
    void draw(const LayerTextures& textures, const View& view, const SliceFrame& frame, const Rectangle& part,
              const SliceExtras& extras = {});

private:
    void bind_strokes(const SliceExtras& extras, int axis);

    std::map<std::string, gl::ScreenPass> passes_;
    gl::Texture stroke_palette_ = gl::make_texture(GL_RGBA8, glm::ivec2(palette_size, 1), GL_NEAREST);
    std::array<gl::Texture, 3> strokes_;  // by the axis that the view looks along
    std::array<glm::ivec2, 3> stroke_sizes_{};
};

}  // namespace voxwright
