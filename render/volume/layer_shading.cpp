#include "render/volume/layer_shading.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace voxwright {

namespace {

/// Premultiplied colours for maximum.glsl. On a light background, grey becomes black ink.
std::vector<glm::vec4> projection_colours(const Look& look, double opacity, const Colour& background) {
    constexpr int intervals = 16;
    std::vector<glm::vec4> colours(intervals + 1);
    for (int entry = look.diverges ? 0 : 1; entry <= intervals; ++entry) {
        const float fraction = static_cast<float>(entry) / intervals;
        glm::vec4& colour = colours[entry];
        if (look.diverges) {
            colour = glm::vec4(gl::as_glm(fraction < 0.5 ? negative_colour : positive_colour), 1) *
                     std::abs(2 * fraction - 1);
        } else if (look.colour_map == ColourMap::grey && is_light(background)) {
            colour = {0, 0, 0, fraction};
        } else {
            const glm::vec3 mapped = gl::as_glm(mapped_colour(look.colour_map, fraction));
            colour = {mapped, glm::compMax(mapped)};
        }
        colour *= static_cast<float>(opacity);
    }
    return colours;
}

Colour iso_colour(const Look& look) {
    if (look.diverges) return positive_colour;
    if (look.colour_map == ColourMap::grey)
        return mixed(look.transfer.at(look.iso_value()).colour, {0.96F, 0.92F, 0.84F}, 0.5);
    // The ends of these two maps are too pale to tell a layer by.
    const bool is_ramp = look.colour_map == ColourMap::hot || look.colour_map == ColourMap::viridis;
    return mapped_colour(look.colour_map, is_ramp ? 0.55 : 1);
}

}  // namespace

void LayerShading::prepare(const LayerTextures& textures, const ShotLayer& layer, Mode mode,
                           std::uint32_t selected_label) {
    textures_ = &textures;
    layer_ = layer;
    mode_ = mode;
    selected_label_ = selected_label;
    if (textures.layers().intensity) table_.fill(layer.look.transfer);
    empty_space_.update(textures, visible_values());
}

std::vector<ValueRange> LayerShading::visible_values() const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const Look& look = layer_.look;
    if (!has_intensity()) return {};
    if (mode_ == Mode::mip) return {{look.diverges ? -infinity : look.window.low, infinity}};
    if (mode_ == Mode::iso) {
        const double level = look.iso_value();
        if (look.diverges) return {{-infinity, -std::abs(level)}, {std::abs(level), infinity}};
        return {{level, infinity}};
    }
    return look.transfer.visible_ranges();
}

ShaderSource::Switches LayerShading::switches() const {
    const TransferFunction& transfer = layer_.look.transfer;
    const StagedLabels* labels = textures_->layers().labels.get();
    return {{"HAS_INTENSITY", has_intensity()},
            {"HAS_MATTER", has_intensity() && mode_ != Mode::iso && mode_ != Mode::mip},
            {"HAS_GRADIENTS", !transfer.regions.empty() || !transfer.gradient_points.empty()},
            {"IS_ISO", mode_ == Mode::iso && has_intensity()},
            {"IS_SIGNED", layer_.look.diverges},
            {"HAS_LABELS", labels != nullptr},
            {"HAS_GLASS", labels != nullptr && !labels->glass.is_empty()},
            {"HAS_CUT", has_intensity() && labels != nullptr && !labels->cut.is_empty()},
            {"HAS_SELECTION", selected_label_ != 0}};
}

int LayerShading::sampler_count() const {
    int count = has_intensity() ? 3 : 1;
    if (const StagedLabels* labels = textures_->layers().labels.get()) {
        count += labels->glass.is_empty() ? 2 : 3;
        if (has_intensity() && !labels->cut.is_empty()) ++count;
    }
    return count;
}

void LayerShading::bind(const gl::Instance& instance, const Rays& rays, const Colour& background) const {
    const Look& look = layer_.look;
    const ValueRange& range = mode_ == Mode::mip ? look.window : table_.range();
    textures_->bind(instance, range, selected_label_);
    textures_->bind_brick_ranges(instance.unit(10), instance.unit(11));
    table_.bind(instance, look.transfer);
    empty_space_.bind(instance);
    instance.set("label_opacity", static_cast<float>(layer_.label_opacity));

    const std::vector<ValueRange> visible = visible_values();
    const glm::dvec2 span =
        visible.empty() ? glm::dvec2(1, 0)
                        : glm::dvec2(range.fraction_of(visible.front().low), range.fraction_of(visible.back().high));
    instance.set("visible_span", glm::vec2(glm::clamp(span, -1e30, 1e30)));
    // Opacities and gradients refer to the layer's own size, so it looks among others as it does alone.
    const double own_layer = longest_side(layer_.grid) * opacity_layer_share;
    instance.set("steep", static_cast<float>(0.01 * rays.layer() / own_layer));
    const double density = mode_ == Mode::iso ? 1 : rays.layer() / look.transfer.layer.value_or(own_layer);
    instance.set("scan_opacity", static_cast<float>(mode_ == Mode::mip ? 1 : layer_.scan_opacity * density));
    const StagedIntensity* intensity = textures_->layers().intensity.get();
    const double unit_width = intensity != nullptr ? intensity->unit_range.width() : 1;
    instance.set("gradient_scale", static_cast<float>(unit_width / range.width() / rays.layer()));
    if (mode_ == Mode::iso) bind_surface(instance, range);
    if (mode_ == Mode::mip)
        instance.set("projection_colours", projection_colours(look, layer_.scan_opacity, background));
}

void LayerShading::bind_surface(const gl::Instance& instance, const ValueRange& range) const {
    const Look& look = layer_.look;
    const double level = look.iso_value();
    instance.set("iso", glm::vec2(range.fraction_of(0),
                                  look.diverges ? std::abs(level) / range.width() : range.fraction_of(level)));
    instance.set("iso_colours", std::vector{gl::as_glm(negative_colour), gl::as_glm(iso_colour(look))});
}

}  // namespace voxwright
