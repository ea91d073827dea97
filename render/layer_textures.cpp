#include "render/layer_textures.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

/// The texel that holds a voxel of the grid. The texture may be downsampled or folded.
Index3 texel_of(Index3 voxel, const Grid& grid, const Texels& texels) {
    for (int axis = 0; axis < 3; ++axis) voxel[axis] = voxel[axis] * texels.size[axis] / grid.size[axis];
    return voxel_at(offset_of(voxel, texels.size), texels.stored_size);
}

}  // namespace

LayerTextures::LayerTextures(const Device& device)
    : device_(device),
      intensity_(device),
      labels_(device),
      solid_(device),
      glass_(device),
      cut_(device),
      intensity_ranges_(device),
      coverage_ranges_(device),
      palette_(gl::make_texture(GL_RGBA8, glm::ivec2(palette_size, 1), GL_NEAREST)) {}

void LayerTextures::show(const Layers& layers) {
    if (layers == layers_) return;
    const Layers before = std::exchange(layers_, {});
    ++revision_;
    static std::atomic<int> contents = 0;
    content_ = ++contents;
    const Stopwatch stopwatch;
    std::vector<VolumeTexture::Filling> fillings;
    const auto refill = [&](VolumeTexture& texture, const auto& old, const auto& now, auto member) {
        if (!now) return texture.release();
        if (!old || (*old).*member != (*now).*member) fillings.push_back({&texture, &((*now).*member)});
    };
    refill(intensity_, before.intensity, layers.intensity, &StagedIntensity::texels);
    refill(intensity_ranges_, before.intensity, layers.intensity, &StagedIntensity::brick_ranges);
    refill(labels_, before.labels, layers.labels, &StagedLabels::labels);
    refill(solid_, before.labels, layers.labels, &StagedLabels::solid);
    refill(glass_, before.labels, layers.labels, &StagedLabels::glass);
    refill(cut_, before.labels, layers.labels, &StagedLabels::cut);
    refill(coverage_ranges_, before.labels, layers.labels, &StagedLabels::brick_ranges);
    VolumeTexture::fill_together(std::move(fillings));
    if (layers.labels) fill_palette(*layers.labels);
    fill_milliseconds_ = stopwatch.milliseconds();
    layers_ = layers;
}

void LayerTextures::fuse(const std::vector<FusedLayer>& layers) {
    has_further_layers_ = !layers.empty();
    std::vector<FusedLayer> visible = layers;
    std::erase_if(visible, [](const FusedLayer& own) { return !own.style.is_visible || own.layers.is_empty(); });
    if (visible.size() > FusedLayer::most)
        throw Error("At most {} layers can be shown with the scan.", FusedLayer::most);
    // The textures stay as they are if each layer finds its own again, with the same voxels.
    const auto is_kept = [](const FusedLayer& now, const Fused& old) {
        return now.name == old.layer.name && now.layers == old.layer.layers && now.tint() == old.layer.tint();
    };
    if (!std::ranges::equal(visible, fused_, is_kept)) ++revision_;
    std::vector<Fused> before = std::exchange(fused_, {});
    fused_.reserve(visible.size());
    for (FusedLayer& layer : visible) {
        const auto same = std::ranges::find_if(before, [&](const Fused& own) {
            return own.textures && own.layer.name == layer.name && own.layer.tint() == layer.tint();
        });
        auto textures = same != before.end() ? std::move(same->textures) : std::make_shared<LayerTextures>(device_);
        textures->tint_ = layer.tint();
        textures->show(layer.layers);
        fused_.push_back({std::move(layer), std::move(textures)});
    }
}

void LayerTextures::fill_palette(const StagedLabels& labels) {
    const bool is_ramp = labels.legend && labels.legend->is_ramp;
    std::array<glm::vec4, palette_size> entries{};
    for (std::uint32_t label = 1; label < palette_size; ++label)
        entries.at(label) = {
            gl::as_glm(is_ramp ? ramp_colour((label - 1.0) / (palette_size - 2)) : label_colour(label)), 1};
    for (const LabelName& name : labels.header.names) {
        if (!labels.legend && name.label > 0 && name.label < palette_size)
            entries.at(name.label) = {gl::as_glm(name.colour), 1};
    }
    if (tint_) entries.fill({gl::as_glm(*tint_), 1});
    // Exactly 0 and 1 are reserved for hidden and opaque labels.
    for (const auto& [label, opacity] : labels.style.opacities)
        entries.at(label).w = std::clamp(static_cast<float>(opacity), 0.004F, 0.996F);
    for (std::uint32_t label = 0; label < palette_size; ++label) {
        if (label == 0 || labels.style.hidden[label]) entries.at(label).w = 0;
    }
    glTextureSubImage2D(palette_.name(), 0, 0, 0, palette_size, 1, GL_RGBA, GL_FLOAT, entries.data());
}

void LayerTextures::copy_palette(const gl::Texture& palettes, int row) const {
    glCopyImageSubData(palette_.name(), GL_TEXTURE_2D, 0, 0, 0, 0, palettes.name(), GL_TEXTURE_2D, 0, 0, row, 0,
                       palette_size, 1, 1);
}

void LayerTextures::bind(const gl::Instance& instance, const ValueRange& range, std::uint32_t selected) const {
    intensity_.bind(instance.unit(0));
    labels_.bind(instance.unit(1));
    solid_.bind(instance.unit(2));
    glBindTextureUnit(instance.unit(3), palette_.name());
    glass_.bind(instance.unit(4));
    cut_.bind(instance.unit(5));
    const ValueRange unit = layers_.intensity ? layers_.intensity->unit_range : ValueRange{};
    instance.set("intensity_mapping", glm::vec2(unit.width() / range.width(), range.fraction_of(unit.low)));
    const auto [first, last] = layers_.labels ? layers_.labels->texels_of(selected) : std::array<std::uint32_t, 2>{};
    instance.set("selected_texels", glm::ivec2(first, last));
}

void LayerTextures::bind_brick_ranges(GLuint intensity_unit, GLuint coverage_unit) const {
    intensity_ranges_.bind(intensity_unit);
    coverage_ranges_.bind(coverage_unit);
}

double LayerTextures::intensity_at(const Index3& voxel) const {
    const StagedIntensity& staged = *layers_.intensity;
    const double value = staged.unit_range.at(intensity_.sample(texel_of(voxel, layers_.grid(), staged.texels)));
    return staged.header.type == VoxelType::float32 ? value : std::round(value);
}

std::uint32_t LayerTextures::label_at(const Index3& voxel) const {
    return layers_.labels->label_of(
        static_cast<std::uint32_t>(labels_.sample(texel_of(voxel, layers_.grid(), layers_.labels->labels))));
}

}  // namespace voxwright
