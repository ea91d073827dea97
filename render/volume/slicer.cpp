#include "render/volume/slicer.hpp"

#include <algorithm>

namespace voxwright {

namespace {

constexpr int largest_batch = 16;
/// The light runs ahead of the eye by a batch.
constexpr int batch_with_shadows = 8;

}  // namespace

void Slicer::Proxy::reset(glm::ivec2 size, int batches) {
    const std::size_t tiles = static_cast<std::size_t>(size.x / 16) * (size.y / 16);
    if (std::exchange(tile_counts, size / 16) != size / 16) {
        pieces = gl::make_buffer(4 * tiles * largest_batch);
        glVertexArrayVertexBuffer(layout.name(), 0, pieces.name(), 0, 4);
        glVertexArrayAttribIFormat(layout.name(), 0, 1, GL_UNSIGNED_INT, 0);
        glEnableVertexArrayAttrib(layout.name(), 0);
    }
    commands = gl::make_buffer(sizeof(glm::uvec4) * batches);
    progress = gl::make_buffer(4 * tiles);
}

int Slicer::begin(const Shading& shading, const Rays& rays, const Target& frame) {
    const Shot& shot = shading.shot();
    slices_per_batch_ = shot.rendering.has_shadows ? batch_with_shadows : largest_batch;
    const int batches = static_cast<int>(divide_up(rays.segment_count(), slices_per_batch_));
    frame.clear();
    eye_.reset(frame.size(), batches);
    if (shot.rendering.has_shadows) {
        light_buffer_.resize(glm::ivec2(std::clamp(std::min(shot.size.x, shot.size.y) / 16 * 16, 64, 1024)));
        light_buffer_.clear();
        light_.reset(light_buffer_.size(), batches);
    }
    return batches;
}

void Slicer::draw(Shading& shading, const Rays& rays, const Pass& pass, const Target& frame, int first_batch,
                  int count) {
    const gl::Program& maker = shading.program({"proxy.comp"});
    const gl::Program& painter = shading.program({"slicing.frag"});
    shading.bind(maker, rays, pass);
    shading.bind(painter, rays, pass);
    const gl::Program* light_maker = nullptr;
    const gl::Program* light_painter = nullptr;
    if (shading.shot().rendering.has_shadows) {
        const int side = light_buffer_.size().x;
        const Rays light = rays.from_light(side);
        light_maker = &shading.program({"proxy.comp"}, true);
        light_painter = &shading.program({"slicing.frag"}, true);
        shading.bind(*light_maker, light, {pass.index});
        shading.bind(*light_painter, light, {pass.index});
        painter.set("to_light_buffer", light.to_picture(side));
    }
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE_MINUS_DST_ALPHA, GL_ONE);
    for (int batch = first_batch; batch < first_batch + count; ++batch) {
        if (light_maker != nullptr) {
            glBindTextureUnit(7, 0);
            draw_batch(light_, *light_maker, *light_painter, light_buffer_, batch);
            glBindTextureUnit(7, light_buffer_.texture().name());
        }
        draw_batch(eye_, maker, painter, frame, batch);
    }
    glDisable(GL_BLEND);
}

void Slicer::draw_batch(const Proxy& proxy, const gl::Program& maker, const gl::Program& painter, const Target& target,
                        int batch) const {
    maker.use();
    maker.set("tile_counts", proxy.tile_counts);
    maker.set("first_slice", batch * slices_per_batch_);
    maker.set("slice_count", slices_per_batch_);
    maker.set("batch", batch);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, proxy.commands.name());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, proxy.pieces.name());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, proxy.progress.name());
    glBindTextureUnit(9, target.texture().name());
    glTextureBarrier();
    glDispatchCompute((proxy.tile_counts.x + 7) / 8, (proxy.tile_counts.y + 3) / 4, 1);
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    glBindTextureUnit(9, 0);

    target.aim();
    painter.use();
    painter.set("tile_counts", proxy.tile_counts);
    painter.set("first_slice", batch * slices_per_batch_);
    glBindVertexArray(proxy.layout.name());
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, proxy.commands.name());
    // OpenGL takes the offset in the buffer as a pointer.
    glDrawArraysIndirect(
        GL_POINTS, reinterpret_cast<const void*>(sizeof(glm::uvec4) * batch));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace voxwright
