#include "render/slice_drawer.hpp"

#include <cmath>

#include <fmt/format.h>

namespace voxwright {

namespace {

/// The offset that converts a scaled position in original voxels to a position in the header's voxels.
glm::vec3 shift_of(const Header& header) {
    return glm::vec3(header.placement.from_original({-0.5, -0.5, -0.5})) + 0.5F;
}

}  // namespace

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
    for (const LabelName& name : extras.classes) colours.at(name.label) = gl::as_glm(name.colour);
    glTextureSubImage2D(stroke_palette_.name(), 0, 0, 0, palette_size, 1, GL_RGB, GL_FLOAT, colours.data());
    glBindTextureUnit(7, stroke_palette_.name());
}

void SliceDrawer::draw(const LayerTextures& textures, const View& view, const SliceFrame& frame, const Rectangle& part,
                       const SliceExtras& extras) {
    const Layers& layers = textures.layers();
    const Header& header = layers.header();
    const Texels& texels = layers.intensity ? layers.intensity->texels : layers.labels->labels;
    const std::string definitions = fmt::format("#define IS_FOLDED {:d}\n#define HAS_LABELS {:d}",
                                                texels.size != texels.stored_size, layers.labels != nullptr);
    const gl::ScreenPass& pass =
        passes_.try_emplace(definitions, gl::Program::Files{"scene.glsl", "slice_view.frag"}, definitions)
            .first->second;
    const SliceAxes& axes = frame.axes();
    if (!extras.strokes.empty()) bind_strokes(extras, axes.through);

    const auto in_voxels = [&](int x, int y) {
        return frame.index_at({static_cast<double>(x), static_cast<double>(y)}) + 0.5;
    };
    const glm::dvec3 corner = in_voxels(part.x, part.y + part.height);
    pass.set("corner", glm::vec3(corner));
    pass.set("rightward", glm::vec3(in_voxels(part.x + part.width, part.y + part.height) - corner));
    pass.set("upward", glm::vec3(in_voxels(part.x, part.y) - corner));
    pass.set("original_size", glm::vec3(centre_of(header.original_grid().size)));
    pass.set("size", glm::vec3(centre_of(header.grid.size)));
    pass.set("scale", glm::vec3(header.placement.scale));
    pass.set("shift", shift_of(header));
    pass.set("axes", glm::ivec3(axes.across, axes.down, axes.through));

    const ValueRange& window = view.look.window;
    textures.bind(pass, window, view.selected_label);
    // Despite the texture's rounding, an integer equal to either limit must stay outside the range.
    std::optional<ValueRange> undecided = extras.undecided;
    if (undecided && header.type != VoxelType::float32)
        undecided = {std::floor(undecided->low) + 0.5, std::ceil(undecided->high) - 0.5};
    pass.set("undecided", undecided ? glm::vec2(window.fraction_of(undecided->low), window.fraction_of(undecided->high))
                                    : glm::vec2(0));
    pass.set("diverges", view.look.diverges ? 1 : 0);
    pass.set("is_inverted", header.is_inverted && !view.look.diverges ? 1 : 0);
    pass.set("slab_radius", static_cast<int>(view.slab_reach(header.grid, axes.through)));
    pass.set("has_intensity", layers.intensity ? 1 : 0);
    pass.set("has_strokes", extras.strokes.empty() ? 0 : 1);
    pass.set("outlines", view.outlines_labels ? 1 : 0);
    pass.set("label_opacity", layers.intensity ? static_cast<float>(view.label_opacity) : 1.0F);

    const bool has_uncertainty = extras.uncertainty != nullptr && !extras.uncertainty->layers().is_empty();
    pass.set("has_uncertainty", has_uncertainty ? 1 : 0);
    glBindTextureUnit(8, 0);
    if (has_uncertainty) {
        const Header& own = extras.uncertainty->layers().header();
        const glm::vec3 size = glm::vec3(centre_of(own.grid.size));
        extras.uncertainty->bind_intensities(8);
        pass.set("uncertainty_scale", 1.0F / glm::vec3(own.placement.scale) / size);
        pass.set("uncertainty_shift", shift_of(own) / size);
    }
    pass.draw();
}

}  // namespace voxwright
