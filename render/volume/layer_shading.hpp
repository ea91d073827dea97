#pragma once

#include "render/volume/empty_space.hpp"
#include "render/volume/rays.hpp"
#include "render/volume/shader_source.hpp"
#include "render/volume/transfer_table.hpp"

namespace voxwright {

/// The inputs of the shaders for one layer: its textures, its pre-integrated table, and its empty space.
class LayerShading {
public:
    /// Rebuilds the table or the empty space only if what it depends on has changed.
    void prepare(const LayerTextures& textures, const ShotLayer& layer, Mode mode, std::uint32_t selected_label);

    [[nodiscard]] const LayerTextures& textures() const { return *textures_; }
    [[nodiscard]] ShaderSource::Switches switches() const;
    /// The most samplers that one shader declares for it, apart from the palette.
    [[nodiscard]] int sampler_count() const;
    void bind(const gl::Instance& instance, const Rays& rays, const Colour& background) const;

private:
    [[nodiscard]] bool has_intensity() const { return textures_->layers().intensity && layer_.scan_opacity > 0; }
    [[nodiscard]] std::vector<ValueRange> visible_values() const;
    void bind_surface(const gl::Instance& instance, const ValueRange& range) const;

    const LayerTextures* textures_ = nullptr;
    ShotLayer layer_;
    Mode mode_ = Mode::raycast;
    std::uint32_t selected_label_ = 0;
    TransferTable table_;
    EmptySpace empty_space_;
};

}  // namespace voxwright
