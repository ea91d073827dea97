#pragma once

#include <list>
#include <string>
#include <vector>

#include "render/volume/layer_shading.hpp"

namespace voxwright {

/// What slicing and ray casting share: the classification and lighting shaders, and their inputs.
class Shading {
public:
    /// Each combination of settings has its own programs, and those take megabytes on a software renderer.
    static constexpr std::size_t most_idle_programs = 16;

    /// The layers must not be empty, and must not change while the shot is drawn.
    void prepare(const LayerTextures& textures, const Shot& shot);
    [[nodiscard]] const Shot& shot() const { return shot_; }
    /// The main ones.
    [[nodiscard]] const Layers& layers() const { return layers_.front().textures().layers(); }

    /// Builds a program from the shared files followed by `own`, which ends in a compute shader, or in a fragment
    /// shader for slicing.vert. It lasts until the next shot is prepared.
    const gl::Program& program(const gl::Program::Files& own, bool is_light_pass = false);
    /// Also makes it the current program.
    void bind(const gl::Program& program, const Rays& rays, const Pass& pass) const;

private:
    struct Built {
        std::string key;
        gl::Program program;
    };

    void check_sampler_count() const;

    Shot shot_;
    std::vector<LayerShading> layers_;
    /// A row for each layer. Drivers let a shader read only 32 textures, so the layers share this one.
    gl::Texture palettes_ = gl::make_texture(GL_RGBA8, glm::ivec2(palette_size, FusedLayer::most + 1), GL_NEAREST);
    /// For one layer, and for several. The most recently used comes first.
    std::list<Built> programs_, fused_programs_;
};

}  // namespace voxwright
