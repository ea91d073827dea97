#include "render/scene_textures.hpp"

#include <cmath>

#include "core/stopwatch.hpp"

namespace voxwright {

SceneTextures::SceneTextures(const Device& device)
    : intensity_(device),
      labels_(device),
      coverage_(device),
      palette_(gl::make_texture(GL_RGBA8, glm::ivec2(palette_size, 2), GL_NEAREST)) {
    fill_palette({}, false);
}

void SceneTextures::show(const Scene& scene) {
    if (scene == scene_) return;
    const Scene before = std::exchange(scene_, {});
    ++revision_;
    const Stopwatch stopwatch;
    if (!scene.intensity) {
        intensity_.release();
    } else if (scene.intensity != before.intensity) {
        intensity_.fill(scene.intensity->texels);
    }
    if (!scene.labels) {
        labels_.release();
        coverage_.release();
    } else if (scene.labels != before.labels) {
        labels_.fill(scene.labels->labels);
        coverage_.fill(scene.labels->coverage);
        const std::optional<Legend>& legend = scene.labels->legend;
        fill_palette(scene.labels->hidden, legend && legend->is_ramp);
    }
    fill_milliseconds_ = stopwatch.milliseconds();
    scene_ = scene;
}

void SceneTextures::fill_palette(const HiddenLabels& hidden, bool is_ramp) {
    // The first row is for labels, and the second for strokes.
    std::array<glm::vec4, std::size_t{2} * palette_size> entries{};
    for (std::uint32_t label = 1; label < palette_size; ++label) {
        const Colour own = label_colour(label);
        const Colour shown = is_ramp ? ramp_colour((label - 1.0) / (palette_size - 2)) : own;
        entries.at(label) = {shown[0], shown[1], shown[2], hidden[label] ? 0 : 1};
        entries.at(palette_size + label) = {own[0], own[1], own[2], 1};
    }
    glTextureSubImage2D(palette_.name(), 0, 0, 0, palette_size, 2, GL_RGBA, GL_FLOAT, entries.data());
}

void SceneTextures::bind(const gl::Program& program, const ValueRange& range, std::uint32_t selected) const {
    intensity_.bind(0);
    labels_.bind(1);
    coverage_.bind(2);
    glBindTextureUnit(3, palette_.name());
    const ValueRange unit = scene_.intensity ? scene_.intensity->unit_range : ValueRange{};
    program.set("intensity_mapping", glm::vec2(unit.width() / range.width(), range.fraction_of(unit.low)));
    const auto [first, last] = scene_.labels ? scene_.labels->texels_of(selected) : std::array<std::uint32_t, 2>{};
    program.set("selected_texels", glm::ivec2(first, last));
}

double SceneTextures::intensity_at(const Index3& voxel) const {
    const double value = scene_.intensity->unit_range.at(intensity_.sample(voxel));
    return scene_.intensity->header.type == VoxelType::float32 ? value : std::round(value);
}

std::uint32_t SceneTextures::label_at(const Index3& voxel) const {
    return scene_.labels->label_of(static_cast<std::uint32_t>(labels_.sample(voxel)));
}

}  // namespace voxwright
