#pragma once

#include "render/interop/volume_texture.hpp"

namespace voxwright {

/// A scene as OpenGL holds it.
class LayerTextures {
public:
    explicit LayerTextures(const Device& device);

    /// Fills only the textures whose part has changed. After a failure the scene is empty.
    void show(const Layers& layers);

    [[nodiscard]] const Layers& layers() const { return layers_; }
    /// Rises with every change of the scene.
    [[nodiscard]] int revision() const { return revision_; }
    /// How long the last change took to reach the textures.
    [[nodiscard]] double fill_milliseconds() const { return fill_milliseconds_; }

    /// Binds the samplers of scene.glsl, and has `intensity_at` give 0 and 1 at the ends of `range`.
    void bind(const gl::Program& program, const ValueRange& range, std::uint32_t selected) const;

    void bind_brick_ranges(GLuint intensity_unit, GLuint coverage_unit) const;
    void bind_intensities(GLuint unit) const { intensity_.bind(unit); }

    /// Both need their part of the scene.
    [[nodiscard]] double intensity_at(const Index3& voxel) const;
    [[nodiscard]] std::uint32_t label_at(const Index3& voxel) const;

private:
    void fill_palette(const StagedLabels& labels);

    Layers layers_;
    VolumeTexture intensity_;
    VolumeTexture labels_;
    VolumeTexture solid_, glass_, cut_;
    VolumeTexture intensity_ranges_, coverage_ranges_;
    gl::Texture palette_;
    int revision_ = 0;
    double fill_milliseconds_ = 0;
};

}  // namespace voxwright
