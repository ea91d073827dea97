#include "render/volume/ray_caster.hpp"

namespace voxwright {

namespace {

/// `index` refers to the grid of `header`.
Vector3 original_index(const Header& header, const Vector3& index) {
    return header.resliced_from ? header.resliced_from->index_of(header.grid.position_of(index))
                                : header.placement.to_original(index);
}

}  // namespace

void cast_rays(Shading& shading, const Rays& rays, const Pass& pass, const Target& frame, int first_band, int count) {
    const gl::Program& program = shading.program({"occlusion.glsl", "cast.comp"});
    shading.bind(program, rays, pass);
    program.set("first_row", first_band * rows_per_band);
    glBindImageTexture(0, frame.texture().name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
    glDispatchCompute(frame.size().x / 8, count, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
}

std::vector<std::optional<Hit>> pick_pixels(Shading& shading, std::span<const Point> pixels) {
    if (pixels.empty()) return {};
    const Layers& layers = shading.layers();
    std::vector<glm::uvec4> picks;
    for (const Point& pixel : pixels)
        picks.emplace_back(glm::floatBitsToUint(glm::vec2(pixel.x, shading.shot().size.y - pixel.y)), 0, 0);
    const std::size_t bytes = picks.size() * sizeof(glm::uvec4);
    const gl::Buffer buffer = gl::make_buffer(bytes, picks.data());
    const gl::Program& program = shading.program({"pick.comp"});
    shading.bind(program, Rays(shading.shot()), {});
    const auto size_of = [](const Texels& texels) { return glm::vec3(gl::as_glm(texels.size)); };
    program.set("intensity_size", size_of(layers.intensity ? layers.intensity->texels : layers.labels->labels));
    if (layers.labels) program.set("label_size", size_of(layers.labels->labels));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer.name());
    glDispatchCompute(static_cast<GLuint>((picks.size() + 31) / 32), 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(buffer.name(), 0, static_cast<GLsizeiptr>(bytes), picks.data());
    gl::check("pick a position in the volume");

    std::vector<std::optional<Hit>> hits(picks.size());
    for (std::size_t i = 0; i < picks.size(); ++i) {
        if (picks[i] == glm::uvec4(0)) continue;
        const glm::dvec3 index =
            glm::dvec3(glm::uintBitsToFloat(glm::uvec3(picks[i]))) * glm::dvec3(gl::as_glm(layers.grid().size)) - 0.5;
        hits[i] = Hit{original_index(layers.header(), index), layers.labels ? layers.labels->label_of(picks[i].w) : 0};
    }
    return hits;
}

}  // namespace voxwright
