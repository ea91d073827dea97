#include "render/slice_drawer.hpp"

namespace voxwright {

namespace {

glm::vec3 as_vec3(const Vector3& vector) {
    return {vector[0], vector[1], vector[2]};
}

}  // namespace

void SliceDrawer::draw(const SceneTextures& textures, const View& view, const SliceFrame& frame,
                       std::span<const std::uint8_t> strokes, std::optional<ValueRange> doubt) {
    const Scene& scene = textures.scene();
    const Index3 size = scene.header().original_grid().size;
    const SliceAxes& axes = frame.axes();
    if (!strokes.empty()) {
        const glm::ivec2 extent(size[axes.across], size[axes.down]);
        gl::Texture& texture = strokes_.at(axes.through);
        if (stroke_sizes_.at(axes.through) != extent) texture = gl::make_texture(GL_R8UI, extent, GL_NEAREST);
        stroke_sizes_.at(axes.through) = extent;
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        glTextureSubImage2D(texture.name(), 0, 0, 0, extent.x, extent.y, GL_RED_INTEGER, GL_UNSIGNED_BYTE,
                            strokes.data());
        glBindTextureUnit(6, texture.name());
    }

    const Rectangle& area = frame.area();
    const auto in_voxels = [&](int x, int y) {
        return as_vec3(frame.index_at({static_cast<double>(x), static_cast<double>(y)})) + 0.5F;
    };
    const glm::vec3 corner = in_voxels(area.x, area.y + area.height);
    const ValueRange& window = view.look.window;
    textures.bind(pass_, window, view.selected_label);
    // The texture's rounding must not let an integer that equals an end slip in.
    if (doubt && scene.header().type != VoxelType::float32)
        doubt = {std::floor(doubt->low) + 0.5, std::ceil(doubt->high) - 0.5};
    pass_.set("doubt",
              doubt ? glm::vec2(window.fraction_of(doubt->low), window.fraction_of(doubt->high)) : glm::vec2(0));
    pass_.set("corner", corner);
    pass_.set("rightward", in_voxels(area.x + area.width, area.y + area.height) - corner);
    pass_.set("upward", in_voxels(area.x, area.y) - corner);
    const Placement& placement = scene.header().placement;
    pass_.set("original_size", as_vec3(centre_of(size)));
    pass_.set("size", as_vec3(centre_of(scene.grid().size)));
    pass_.set("scale", as_vec3(placement.scale));
    pass_.set("shift", as_vec3(placement.from_original({-0.5, -0.5, -0.5})) + 0.5F);
    pass_.set("diverges", view.look.diverges ? 1 : 0);
    pass_.set("stroke_axes", glm::ivec2(axes.across, axes.down));
    pass_.set("has_intensity", scene.intensity ? 1 : 0);
    pass_.set("has_strokes", strokes.empty() ? 0 : 1);
    pass_.set("label_opacity", !scene.labels ? 0.0F : scene.intensity ? static_cast<float>(view.label_opacity) : 1.0F);
    pass_.draw();
}

}  // namespace voxwright
