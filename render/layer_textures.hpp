#pragma once

#include "render/interop/volume_texture.hpp"

namespace voxwright {

/// The OpenGL textures of a set of layers.
class LayerTextures {
public:
    explicit LayerTextures(const Device& device);

    /// Refills only the textures whose layer has changed. After a failure there are no layers.
    void show(const Layers& layers);
    /// The visible ones among these get textures of their own. Throws if there are more than `FusedLayer::most`.
    void fuse(const std::vector<FusedLayer>& layers);

    struct Fused {
        FusedLayer layer;
        std::shared_ptr<LayerTextures> textures;
    };
    /// From the bottom up.
    [[nodiscard]] const std::vector<Fused>& fused() const { return fused_; }
    /// Hidden ones count too.
    [[nodiscard]] bool has_further_layers() const { return has_further_layers_; }

    [[nodiscard]] const Layers& layers() const { return layers_; }
    /// Changes whenever any texture does, a fused layer's included. A new style or grid changes none.
    [[nodiscard]] int revision() const { return revision_; }
    /// Identifies the content of the textures of `layers`, among those of all objects of this class.
    [[nodiscard]] int content() const { return content_; }
    /// How long the last change took to reach the textures.
    [[nodiscard]] double fill_milliseconds() const { return fill_milliseconds_; }

    /// Binds the samplers of scene.glsl, so that `intensity_at` gives 0 and 1 at the ends of `range`.
    void bind(const gl::Instance& instance, const ValueRange& range, std::uint32_t selected) const;
    void bind(const gl::Program& program, const ValueRange& range, std::uint32_t selected) const {
        bind(gl::Instance(program), range, selected);
    }
    void copy_palette(const gl::Texture& palettes, int row) const;

    void bind_brick_ranges(GLuint intensity_unit, GLuint coverage_unit) const;
    void bind_intensities(GLuint unit) const { intensity_.bind(unit); }

    /// Each of these requires its layer to be present.
    [[nodiscard]] double intensity_at(const Index3& voxel) const;
    [[nodiscard]] std::uint32_t label_at(const Index3& voxel) const;

private:
    void fill_palette(const StagedLabels& labels);

    const Device& device_;
    std::vector<Fused> fused_;
    bool has_further_layers_ = false;
    Layers layers_;
    std::optional<Colour> tint_;
    VolumeTexture intensity_;
    VolumeTexture labels_;
    VolumeTexture solid_, glass_, cut_;
    VolumeTexture intensity_ranges_, coverage_ranges_;
    gl::Texture palette_;
    int revision_ = 0;
    int content_ = 0;
    double fill_milliseconds_ = 0;
};

}  // namespace voxwright
