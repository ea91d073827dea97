#include "render/volume/empty_space.hpp"

#include <algorithm>

namespace voxwright {

namespace {

constexpr std::size_t most_ranges = 16;

glm::vec3 bricks_along(const Index3& size) {
    return glm::vec3(gl::as_glm(size)) / static_cast<float>(brick_side(size));
}

}  // namespace

void EmptySpace::update(const LayerTextures& textures, std::vector<ValueRange> visible) {
    const Layers& layers = textures.layers();
    if (!layers.intensity) visible.clear();
    if (visible.size() > most_ranges) visible = {{visible.front().low, visible.back().high}};
    if (textures.content() == content_ && visible == visible_) return;
    content_ = textures.content();
    visible_ = visible;

    const Index3 size = layers.intensity ? layers.intensity->texels.size : layers.labels->labels.size;
    bricks_per_unit_ = bricks_along(size);
    if (const glm::ivec3 counts = gl::as_glm(brick_counts(size)); std::exchange(counts_, counts) != counts) {
        for (gl::Texture& texture : clearances_) texture = gl::make_texture(GL_R8UI, counts, GL_NEAREST);
    }
    std::vector<glm::vec2> texels;
    for (const ValueRange& range : visible) {
        const ValueRange& unit = layers.intensity->unit_range;
        texels.emplace_back(
            glm::clamp(glm::dvec2(unit.fraction_of(range.low), unit.fraction_of(range.high)), -3e38, 3e38));
    }
    mark_.set("visible", texels);
    mark_.set("visible_count", static_cast<int>(texels.size()));
    mark_.set("has_labels", layers.labels ? 1 : 0);
    if (layers.labels) mark_.set("coverage_bricks", bricks_along(layers.labels->labels.size) / bricks_per_unit_);
    textures.bind_brick_ranges(10, 11);
    for (int axis = -1; axis < 3; ++axis) {
        (axis < 0 ? mark_ : measure_).use();
        measure_.set("axis", axis);
        glBindTextureUnit(8, clearances_[0].name());
        glBindImageTexture(0, clearances_[1].name(), 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_R8UI);
        glDispatchCompute((counts_.x + 15) / 16, (counts_.y + 3) / 4, counts_.z);
        glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
        std::swap(clearances_[0], clearances_[1]);
    }
}

void EmptySpace::bind(const gl::Instance& instance) const {
    glBindTextureUnit(instance.unit(8), clearances_[0].name());
    instance.set("bricks_per_unit", bricks_per_unit_);
}

}  // namespace voxwright
