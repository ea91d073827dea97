#include "render/volume/shading.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

namespace voxwright {

void Shading::prepare(const LayerTextures& textures, const Shot& shot) {
    textures_ = &textures;
    shot_ = shot;
    table_.fill(shot.look.transfer);
    empty_space_.update(textures, visible_values());
}

std::vector<ValueRange> Shading::visible_values() const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const Look& look = shot_.look;
    if (shot_.scan_opacity == 0) return {};
    if (shot_.rendering.mode == Mode::mip) return {{look.diverges ? -infinity : look.window.low, infinity}};
    if (shot_.rendering.mode == Mode::iso) {
        const double level = look.iso_value();
        if (look.diverges) return {{-infinity, -std::abs(level)}, {std::abs(level), infinity}};
        return {{level, infinity}};
    }
    return look.transfer.visible_ranges();
}

const gl::Program& Shading::program(const gl::Program::Files& own, bool is_light_pass) {
    const Rendering& rendering = shot_.rendering;
    const TransferFunction& transfer = shot_.look.transfer;
    const StagedLabels* labels = layers().labels.get();
    std::string definitions;
    const auto define = [&](std::string_view name, bool holds) {
        definitions += fmt::format("#define {} {:d}\n", name, holds);
    };
    define("HAS_INTENSITY", layers().intensity && shot_.scan_opacity > 0);
    define("HAS_GRADIENTS", !transfer.regions.empty() || !transfer.gradient_points.empty());
    define("IS_ISO", rendering.mode == Mode::iso && shot_.scan_opacity > 0);
    define("IS_SIGNED", shot_.look.diverges);
    define("HAS_LABELS", labels != nullptr);
    define("HAS_GLASS", labels != nullptr && !labels->glass.is_empty());
    define("HAS_CUT", labels != nullptr && !labels->cut.is_empty());
    define("HAS_SELECTION", shot_.selected_label != 0);
    define("HAS_CLIP_PLANES", !rendering.clipping.planes.empty());
    define("HAS_SHADOWS", rendering.mode == Mode::slicing && rendering.has_shadows && !is_light_pass);
    define("HAS_OCCLUSION", rendering.occludes() && shot_.passes > 1);
    define("IS_LIGHT_PASS", is_light_pass);

    const std::string key = fmt::format("{}{}", definitions, fmt::join(own, " "));
    if (const auto known = programs_.find(key); known != programs_.end()) return known->second;
    gl::Program::Files files{"scene.glsl", "ray.glsl", "bricks.glsl", "classification.glsl", "lighting.glsl"};
    files.insert(files.end(), own.begin(), own.end());
    gl::Program made = own.back().ends_with(".frag") ? gl::Program({"slicing.vert"}, files, definitions)
                                                     : gl::Program(files, definitions);
    return programs_.emplace(key, std::move(made)).first->second;
}

void Shading::bind(const gl::Program& program, const Rays& rays, const Pass& pass) const {
    const Look& look = shot_.look;
    const Rendering& rendering = shot_.rendering;
    const ValueRange& range = rendering.mode == Mode::mip ? look.window : table_.range();
    textures_->bind(program, range, shot_.selected_label);
    textures_->bind_brick_ranges(10, 11);
    table_.bind(program, look.transfer);
    empty_space_.bind(program);
    rays.bind(program, pass);
    program.set("skips", rendering.skips_empty_space ? 1 : 0);

    const std::vector<ValueRange> visible = visible_values();
    const glm::dvec2 span =
        visible.empty() ? glm::dvec2(1, 0)
                        : glm::dvec2(range.fraction_of(visible.front().low), range.fraction_of(visible.back().high));
    program.set("visible_span", glm::vec2(glm::clamp(span, -1e30, 1e30)));
    const bool is_sampled = rendering.mode == Mode::slicing || rendering.mode == Mode::raycast;
    const double density = is_sampled ? rays.layer() / look.transfer.layer.value_or(rays.layer()) : 1;
    program.set("scan_opacity", static_cast<float>(shot_.scan_opacity * density));
    const double unit_width = layers().intensity ? layers().intensity->unit_range.width() : 1;
    program.set("gradient_scale", static_cast<float>(unit_width / range.width() / rays.layer()));

    const double level = look.iso_value();
    program.set("iso", glm::vec2(range.fraction_of(0),
                                 look.diverges ? std::abs(level) / range.width() : range.fraction_of(level)));
    const Colour surface =
        look.diverges ? positive_colour : mixed(look.transfer.at(level).colour, {0.96F, 0.92F, 0.84F}, 0.5);
    program.set("iso_colours", std::vector{gl::as_glm(negative_colour), gl::as_glm(surface)});
    program.set("ink", glm::vec3(is_light(rendering.background) ? 0 : 1));
    program.set("ambient_and_gloss", glm::vec2(rendering.light.ambient, rendering.light.gloss));
    program.use();
}

}  // namespace voxwright
