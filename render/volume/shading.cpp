#include "render/volume/shading.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace voxwright {

void Shading::prepare(const LayerTextures& textures, const Shot& shot) {
    if (!textures.has_further_layers()) fused_programs_.clear();
    for (auto* programs : {&programs_, &fused_programs_}) {
        while (programs->size() > most_idle_programs) programs->pop_back();
    }
    shot_ = shot;
    // A pick may come between a change of the layers and the next frame.
    while (shot_.layers.size() > 1 && shot_.layers.back().source >= textures.fused().size()) shot_.layers.pop_back();
    layers_.resize(shot_.layers.size());
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        const ShotLayer& layer = shot_.layers[i];
        const LayerTextures& own = i == 0 ? textures : *textures.fused().at(layer.source).textures;
        layers_[i].prepare(own, layer, shot.rendering.mode, i == 0 ? shot.selected_label : 0);
        if (layers_.size() > 1 && own.layers().labels) own.copy_palette(palettes_, static_cast<int>(i));
    }
}

void Shading::check_sampler_count() const {
    // The palette, and the frame or the light buffer.
    int count = 2;
    for (const LayerShading& layer : layers_) count += layer.sampler_count();
    GLint most = 0;
    glGetIntegerv(GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS, &most);
    if (count > most)
        throw Error("These layers need {} textures, and the graphics driver allows {}; hide a layer.", count, most);
}

const gl::Program& Shading::program(const gl::Program::Files& own, bool is_light_pass) {
    const Rendering& rendering = shot_.rendering;
    std::vector<ShaderSource::Switches> switches;
    switches.reserve(layers_.size());
    for (const LayerShading& layer : layers_) switches.push_back(layer.switches());
    const ShaderSource source(
        {{"HAS_CLIP_PLANES", !rendering.clipping.planes.empty()},
         {"HAS_SHADOWS", rendering.mode == Mode::slicing && rendering.has_shadows && !is_light_pass},
         {"HAS_OCCLUSION", rendering.occludes() && shot_.passes > 1},
         {"IS_LIGHT_PASS", is_light_pass}},
        switches, rendering.mode == Mode::mip, own);
    const std::string key = source.key();
    auto& programs = layers_.size() > 1 ? fused_programs_ : programs_;
    if (const auto known = std::ranges::find(programs, key, &Built::key); known != programs.end()) {
        programs.splice(programs.begin(), programs, known);
    } else {
        check_sampler_count();
        programs.push_front({key, source.build()});
    }
    return programs.front().program;
}

void Shading::bind(const gl::Program& program, const Rays& rays, const Pass& pass) const {
    const Rendering& rendering = shot_.rendering;
    const bool is_fused = layers_.size() > 1;
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        const gl::Instance instance = ShaderSource::instance(program, i, layers_.size());
        layers_[i].bind(instance, rays, rendering.background);
        if (is_fused) rays.bind_layer(instance, shot_.layers[i].grid);
    }
    if (is_fused) glBindTextureUnit(3, palettes_.name());
    rays.bind(program, pass);
    program.set("skips", rendering.skips_empty_space ? 1 : 0);
    program.set("ambient_and_gloss", glm::vec2(rendering.light.ambient, rendering.light.gloss));
    program.use();
}

}  // namespace voxwright
