#pragma once

#include <map>
#include <span>

#include "render/layer_textures.hpp"
#include "render/view.hpp"

namespace voxwright {

/// Which intensities a slice shows. Labels are in all.
enum class Pane { whole, main_only, fused_only };

/// What a slice shows in addition to the layers.
struct SliceExtras {
    /// Empty, or the painted class of each voxel of the slice, with the `across` axis fastest. An oblique slice has
    /// several such arrays, and a voxel is in the one that its `through` index gives, modulo their number.
    std::span<const std::uint8_t> strokes;
    /// The classes give the strokes their colours.
    std::span<const LabelName> classes;
    /// Voxels strictly within this range are tinted.
    std::optional<ValueRange> undecided;
    /// A layer whose intensities are the classifier's uncertainty.
    const LayerTextures* uncertainty = nullptr;
    std::span<const LayerTextures::Fused> fused;
    Pane pane = Pane::whole;
    float stroke_opacity = 1;
};

class SliceDrawer {
public:
    /// Draws `part` of the frame's area into the current viewport.
    void draw(const LayerTextures& textures, const View& view, const SliceFrame& frame, const Rectangle& part,
              const SliceExtras& extras = {});

private:
    struct Drawing;

    /// Sets what depends on where the layers lie, and switches every part of the pass off.
    const gl::ScreenPass& prepare(const Drawing& drawing, const LayerTextures& textures, const glm::dmat4& to_layer,
                                  const Look& look, std::uint32_t selected_label = 0);
    void add_intensities(const gl::ScreenPass& pass, const LayerTextures& textures, const Look& look, double opacity);
    void add_markings(const gl::ScreenPass& pass, const Drawing& drawing, const LayerTextures& textures);
    void draw_fused_intensities(const Drawing& drawing);
    void draw_fused_labels(const Drawing& drawing);
    void bind_strokes(const SliceExtras& extras, int axis);

    std::map<std::string, gl::ScreenPass> passes_;
    gl::Texture stroke_palette_ = gl::make_texture(GL_RGBA8, glm::ivec2(palette_size, 1), GL_NEAREST);
    std::map<ColourMap, gl::Texture> colour_maps_;
    std::array<gl::Texture, 3> strokes_;  // by the axis that the view looks along
    std::array<glm::ivec2, 3> stroke_sizes_{};
};

}  // namespace voxwright
