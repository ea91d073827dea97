#include "render/slice_drawer.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "render/content.hpp"

namespace voxwright {

namespace {

constexpr int colour_map_size = 256;
constexpr int squares_along_side = 8;

gl::Texture texture_of(ColourMap map) {
    std::array<glm::vec3, colour_map_size> colours{};
    for (int i = 0; i < colour_map_size; ++i)
        colours.at(i) = gl::as_glm(mapped_colour(map, i / (colour_map_size - 1.0)));
    gl::Texture texture = gl::make_texture(GL_RGBA8, glm::ivec2(colour_map_size, 1), GL_LINEAR);
    glTextureSubImage2D(texture.name(), 0, 0, 0, colour_map_size, 1, GL_RGB, GL_FLOAT, colours.data());
    return texture;
}

/// Within its scope, premultiplied colours go over the picture, which stays opaque.
class OverPicture {
public:
    OverPicture() {
        glEnable(GL_BLEND);
        glBlendEquation(GL_FUNC_ADD);
        glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    }
    ~OverPicture() { glDisable(GL_BLEND); }
    OverPicture(const OverPicture&) = delete;
    OverPicture& operator=(const OverPicture&) = delete;
};

}  // namespace

struct SliceDrawer::Drawing {
    const View& view;
    const SliceFrame& frame;
    const Rectangle& part;
    const SliceExtras& extras;

    /// The matrix that takes a place in the part, from 0 to 1, to voxels from a layer's outer corner.
    [[nodiscard]] glm::dmat3 to_voxels(const glm::dmat4& to_layer) const {
        const auto at = [&](int x, int y) {
            return Vector3(to_layer * glm::dvec4(frame.index_at({1.0 * x, 1.0 * y}), 1));
        };
        const Vector3 corner = at(part.x, part.y + part.height);
        return {at(part.x + part.width, part.y + part.height) - corner, at(part.x, part.y) - corner, corner + 0.5};
    }
};

void SliceDrawer::bind_strokes(const SliceExtras& extras, int axis) {
    // The strokes are wrapped into rows of this width, since a slice may be longer than the largest texture.
    constexpr int width = 4096;
    const auto [rows, rest] = std::div(static_cast<int>(extras.strokes.size()), width);
    const glm::ivec2 size(width, rows + 1);
    gl::Texture& texture = strokes_.at(axis);
    if (std::exchange(stroke_sizes_.at(axis), size) != size) texture = gl::make_texture(GL_R8UI, size, GL_NEAREST);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTextureSubImage2D(texture.name(), 0, 0, 0, width, rows, GL_RED_INTEGER, GL_UNSIGNED_BYTE, extras.strokes.data());
    glTextureSubImage2D(texture.name(), 0, 0, rows, rest, 1, GL_RED_INTEGER, GL_UNSIGNED_BYTE,
                        extras.strokes.last(rest).data());
    glBindTextureUnit(6, texture.name());

    std::vector<glm::vec3> colours(palette_size, glm::vec3(0.15F));
    for (const LabelName& name : extras.classes) {
        if (name.label < palette_size) colours[name.label] = gl::as_glm(name.colour);
    }
    glTextureSubImage2D(stroke_palette_.name(), 0, 0, 0, palette_size, 1, GL_RGB, GL_FLOAT, colours.data());
    glBindTextureUnit(7, stroke_palette_.name());
}

const gl::ScreenPass& SliceDrawer::prepare(const Drawing& drawing, const LayerTextures& textures,
                                           const glm::dmat4& to_layer, const Look& look, std::uint32_t selected_label) {
    const Layers& layers = textures.layers();
    const Texels& texels = layers.intensity ? layers.intensity->texels : layers.labels->labels;
    const std::string definitions = fmt::format("#define IS_FOLDED {:d}\n#define HAS_LABELS {:d}",
                                                texels.size != texels.stored_size, layers.labels != nullptr);
    const gl::ScreenPass& pass =
        passes_.try_emplace(definitions, gl::Program::Files{"scene.glsl", "slice_view.frag"}, definitions)
            .first->second;
    textures.bind(pass, look.window, selected_label);
    pass.set("to_voxels", glm::mat3(drawing.to_voxels(to_layer)));
    pass.set("size", glm::vec3(centre_of(layers.grid().size)));

    // A slab is sampled once for each of the layer's own voxels.
    const SliceFrame& frame = drawing.frame;
    const Vector3 step = glm::dmat3(to_layer) * frame.step();
    const double samples_per_slice = glm::length(step);
    const int reach = frame.slab_reach(drawing.view.slab_thickness * samples_per_slice);
    pass.set("slab_step", glm::vec3(step / samples_per_slice));
    pass.set("slab_radius", std::min(reach, static_cast<int>(glm::length(centre_of(layers.grid().size)))));
    pass.set("outlines", drawing.view.outlines_labels ? 1 : 0);
    for (const char* part : {"is_base", "has_intensity", "has_labels", "has_strokes", "has_uncertainty"})
        pass.set(part, 0);
    pass.set("undecided", glm::vec2(0));
    pass.set("squares", glm::vec4(0));
    glBindTextureUnit(8, 0);
    return pass;
}

void SliceDrawer::add_intensities(const gl::ScreenPass& pass, const LayerTextures& textures, const Look& look,
                                  double opacity) {
    if (!textures.layers().intensity) return;
    if (!colour_maps_.contains(look.colour_map)) colour_maps_.emplace(look.colour_map, texture_of(look.colour_map));
    glBindTextureUnit(9, colour_maps_.at(look.colour_map).name());
    pass.set("has_intensity", 1);
    pass.set("opacity", static_cast<float>(opacity));
    pass.set("is_grey", look.colour_map == ColourMap::grey ? 1 : 0);
    pass.set("is_additive", is_single_colour(look.colour_map) ? 1 : 0);
    pass.set("diverges", look.diverges ? 1 : 0);
    pass.set("is_inverted", textures.layers().header().is_inverted && !look.diverges ? 1 : 0);
}

void SliceDrawer::add_markings(const gl::ScreenPass& pass, const Drawing& drawing, const LayerTextures& textures) {
    const Layers& layers = textures.layers();
    const SliceExtras& extras = drawing.extras;
    const Grid& grid = drawing.frame.grid();
    const bool is_over_intensities = layers.intensity || !extras.fused.empty();
    pass.set("has_labels", 1);
    pass.set("label_opacity", is_over_intensities ? static_cast<float>(drawing.view.label_opacity) : 1.0F);

    if (extras.undecided && layers.intensity) {
        // Despite the texture's rounding, an integer equal to either limit must stay outside the range.
        ValueRange range = *extras.undecided;
        if (layers.header().type != VoxelType::float32)
            range = {std::floor(range.low) + 0.5, std::ceil(range.high) - 0.5};
        const ValueRange& window = drawing.view.look.window;
        pass.set("undecided", glm::vec2(window.fraction_of(range.low), window.fraction_of(range.high)));
    }
    if (extras.uncertainty != nullptr && !extras.uncertainty->layers().is_empty()) {
        const Header& own = extras.uncertainty->layers().header();
        extras.uncertainty->bind_intensities(8);
        pass.set("has_uncertainty", 1);
        pass.set("to_uncertainty", glm::mat3(drawing.to_voxels(index_map(grid, own))));
        pass.set("uncertainty_size", glm::vec3(centre_of(own.grid.size)));
    }
    if (extras.strokes.empty()) return;
    const SliceAxes& axes = drawing.frame.axes();
    bind_strokes(extras, axes.through);
    pass.set("has_strokes", 1);
    pass.set("stroke_opacity", extras.stroke_opacity);
    pass.set("to_original", glm::mat3(drawing.to_voxels(glm::dmat4(1))));
    pass.set("original_size", glm::vec3(centre_of(grid.size)));
    pass.set("axes", glm::ivec3(axes.across, axes.down, axes.through));
    pass.set("stroke_arrays",
             static_cast<int>(std::ssize(extras.strokes) / (grid.size[axes.across] * grid.size[axes.down])));
}

void SliceDrawer::draw_fused_intensities(const Drawing& drawing) {
    if (drawing.extras.pane == Pane::main_only) return;
    const bool is_chequered = drawing.view.fusion == Fusion::checkerboard;
    // Where the fused layers stand in the place of the main one, the lowest is opaque.
    bool replaces = is_chequered || drawing.extras.pane == Pane::fused_only;
    for (const auto& [layer, textures] : drawing.extras.fused) {
        if (!layer.layers.intensity) continue;
        const Look& look = layer.style.look;
        const gl::ScreenPass& pass = prepare(drawing, *textures, index_map(drawing.frame.grid(), layer.grid), look);
        add_intensities(pass, *textures, look, replaces ? 1 : layer.style.opacity);
        if (std::exchange(replaces, false)) pass.set("is_additive", 0);
        if (is_chequered) {
            const Rectangle& area = drawing.frame.area();
            const Rectangle& part = drawing.part;
            const glm::vec4 pixels(part.x - area.x, area.y + area.height - part.y - part.height, part.width,
                                   part.height);
            pass.set("squares", pixels * (squares_along_side / static_cast<float>(std::min(area.width, area.height))));
        }
        pass.draw();
    }
}

void SliceDrawer::draw_fused_labels(const Drawing& drawing) {
    for (const auto& [layer, textures] : drawing.extras.fused) {
        if (!layer.layers.labels) continue;
        const gl::ScreenPass& pass = prepare(drawing, *textures, index_map(drawing.frame.grid(), layer.grid), {});
        pass.set("has_labels", 1);
        pass.set("label_opacity", static_cast<float>(layer.style.opacity * drawing.view.label_opacity));
        pass.draw();
    }
}

void SliceDrawer::draw(const LayerTextures& textures, const View& view, const SliceFrame& frame, const Rectangle& part,
                       const SliceExtras& extras) {
    const Drawing drawing{view, frame, part, extras};
    const glm::dmat4 to_result = index_map(frame.grid(), textures.layers().header());
    const gl::ScreenPass& base = prepare(drawing, textures, to_result, view.look, view.selected_label);
    base.set("is_base", 1);
    if (view.is_visible && extras.pane != Pane::fused_only) add_intensities(base, textures, view.look, view.opacity);
    if (extras.fused.empty()) add_markings(base, drawing, textures);
    base.draw();
    if (extras.fused.empty()) return;

    const OverPicture blending;
    draw_fused_intensities(drawing);
    draw_fused_labels(drawing);
    const gl::ScreenPass& top = prepare(drawing, textures, to_result, view.look, view.selected_label);
    add_markings(top, drawing, textures);
    top.draw();
}

}  // namespace voxwright
