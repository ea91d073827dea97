#include "render/slicer.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

namespace voxwright {

namespace {

constexpr int table_size = 2048;
constexpr GLuint table_unit = 4;
constexpr GLuint frame_unit = 5;
/// After this many slices, pixels that have become opaque are masked, and cost nothing more.
constexpr int slices_per_mask = 24;

glm::dvec3 as_glm(const Vector3& vector) {
    return {vector[0], vector[1], vector[2]};
}

void set_geometry(const gl::Program& program, const Grid& grid, const Shot& shot) {
    // Lengths are in layers of opacity from here on, which also keeps them near 1 whatever the unit.
    const double layer = longest_side(grid) * opacity_layer_share;
    const auto corners = corners_of(grid);
    const auto in_layers = [&](const Vector3& position) { return as_glm(difference(position, corners[0])) / layer; };
    const glm::dmat4 to_world(glm::dmat3(in_layers(corners[1]), in_layers(corners[2]), in_layers(corners[4])));
    const glm::dmat4 to_eye =
        glm::lookAt(in_layers(shot.camera.eye()), in_layers(shot.camera.target), as_glm(shot.camera.up)) * to_world;

    const glm::dvec2 half_view = Camera::half_view * glm::dvec2(shot.size) / double(std::min(shot.size.x, shot.size.y));
    program.set("texture_to_eye", glm::mat4(to_eye));
    program.set("eye_to_texture", glm::mat3(glm::inverse(glm::dmat3(to_eye))));
    program.set("eye", glm::vec3(glm::inverse(to_eye)[3]));
    program.set("half_view", glm::vec2(half_view));
    program.set("slice_spacing", static_cast<float>(shot.spacing / layer));
    program.set("face_depth", static_cast<float>(3 + shot.spacing / layer));
    program.set("voxel", 1.0F / glm::vec3(grid.size[0], grid.size[1], grid.size[2]));
}

}  // namespace

Shot Shot::of(const Grid& grid, const View& view, glm::ivec2 size) {
    // Coarse volumes need more than one slice per voxel to look smooth, and extreme spacings must not take for ever.
    const double longest = longest_side(grid);
    return {view.camera,
            view.look.transfer,
            view.scan_opacity,
            size,
            std::clamp(std::ranges::min(grid.spacing), longest / 8192, longest / 384),
            view.selected_label};
}

Slicer::Slicer() : transfer_table_(gl::make_texture(GL_RGBA32F, glm::ivec2(table_size, 1), GL_LINEAR)) {
    glVertexArrayVertexBuffer(layout_.name(), 0, vertices_.name(), 0, sizeof(glm::vec3));
    glVertexArrayAttribFormat(layout_.name(), 0, 3, GL_FLOAT, GL_FALSE, 0);
    glEnableVertexArrayAttrib(layout_.name(), 0);
}

const gl::Program& Slicer::program_for(const Scene& scene, bool picks) {
    const std::array key{scene.intensity != nullptr, scene.labels != nullptr, picks};
    const std::string definitions = fmt::format("#define HAS_INTENSITY {:d}\n#define HAS_LABELS {:d}", key[0], key[1]);
    return programs_
        .try_emplace(key, gl::Program::Files{picks ? "screen.vert" : "slicing.vert"},
                     gl::Program::Files{"scene.glsl", "shading.glsl", picks ? "pick.frag" : "slicing.frag"},
                     definitions)
        .first->second;
}

void Slicer::prepare_target(glm::ivec2 size) {
    // Hundreds of faint slices add up wrongly in anything less than float.
    if (size != size_) frame_ = gl::make_texture(GL_RGBA32F, size, GL_LINEAR);
    if (size != depth_size_) depth_ = gl::make_texture(GL_DEPTH_COMPONENT32F, size, GL_NEAREST);
    size_ = depth_size_ = size;
    target_ = gl::make_framebuffer(&frame_, &depth_);
    depth_target_ = gl::make_framebuffer(nullptr, &depth_);
    std::array<float, 4> clear{};
    float farthest = 1;
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    glClearNamedFramebufferfv(target_.name(), GL_COLOR, 0, clear.data());
    glClearNamedFramebufferfv(target_.name(), GL_DEPTH, 0, &farthest);
}

void Slicer::fill_transfer_table(const TransferFunction& transfer) {
    // A margin of one entry keeps the values beyond the ends exactly those of the end points.
    const ValueRange range = transfer.range();
    table_range_ = {range.at(-1.5 / (table_size - 3)), range.at(1 + 1.5 / (table_size - 3))};
    std::vector<glm::vec4> table(table_size);
    for (int entry = 0; entry < table_size; ++entry) {
        const TransferPoint point = transfer.at(table_range_.at((entry + 0.5) / table_size));
        const double extinction = -std::log(1 - std::min(point.opacity, 0.9999));
        table[entry] = {point.colour[0], point.colour[1], point.colour[2], extinction};
    }
    glTextureSubImage2D(transfer_table_.name(), 0, 0, 0, table_size, 1, GL_RGBA, GL_FLOAT, table.data());
}

void Slicer::prepare_shading(const gl::Program& program, const Scene& scene, const Shot& shot) {
    fill_transfer_table(shot.transfer);
    set_geometry(program, scene.grid(), shot);
    const double scan_opacity = scene.labels ? shot.scan_opacity : 1;
    program.set("scan_opacity", static_cast<float>(scan_opacity));
    if (!scene.intensity) return;
    // The table blurs each point over one entry.
    const ValueRange visible = scan_opacity > 0 ? shot.transfer.visible_range() : ValueRange{1, 0};
    const double blur = table_range_.width() / table_size;
    const ValueRange& unit = scene.intensity->unit_range;
    program.set("visible_texels",
                glm::vec2(unit.fraction_of(visible.low - blur), unit.fraction_of(visible.high + blur)));
}

std::optional<Hit> Slicer::pick(const SceneTextures& textures, const Shot& shot, Point pixel) {
    const Scene& scene = textures.scene();
    const gl::Program& program = program_for(scene, true);
    prepare_shading(program, scene, shot);
    const double scale = 2 * Camera::half_view / std::min(shot.size.x, shot.size.y);
    program.set("direction", glm::normalize(glm::vec3((pixel.x - shot.size.x / 2.0) * scale,
                                                      (shot.size.y / 2.0 - pixel.y) * scale, -1)));
    textures.bind(program, table_range_, 0);
    glBindTextureUnit(table_unit, transfer_table_.name());

    const gl::Texture result = gl::make_texture(GL_RGBA32UI, glm::ivec2(1), GL_NEAREST);
    const gl::Framebuffer target = gl::make_framebuffer(&result, nullptr);
    const gl::VertexArray no_vertices = gl::make_vertex_array();
    glBindFramebuffer(GL_FRAMEBUFFER, target.name());
    glViewport(0, 0, 1, 1);
    program.use();
    glBindVertexArray(no_vertices.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glm::uvec4 found{};
    glGetTextureImage(result.name(), 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, sizeof found, &found);
    gl::check("look into the volume");
    if (found == glm::uvec4(0)) return std::nullopt;
    const glm::dvec3 index =
        glm::dvec3(glm::uintBitsToFloat(glm::uvec3(found))) * as_glm(centre_of(scene.grid().size)) - 0.5;
    return Hit{scene.header().placement.to_original({index.x, index.y, index.z}),
               scene.labels ? scene.labels->label_of(found.w) : 0};
}

void Slicer::begin(const SceneTextures& textures, const Shot& shot) {
    const Scene& scene = textures.scene();
    textures_ = &textures;
    program_ = &program_for(scene, false);
    selected_label_ = shot.selected_label;
    prepare_target(shot.size);
    prepare_shading(*program_, scene, shot);

    stack_ = SliceStack(scene.grid(), shot.camera, shot.spacing);
    drawn_ = 0;
    glNamedBufferData(vertices_.name(), std::ssize(stack_.vertices) * GLsizeiptr{sizeof(glm::vec3)},
                      stack_.vertices.data(), GL_STREAM_DRAW);
}

void Slicer::draw(int slices) {
    textures_->bind(*program_, table_range_, selected_label_);
    glBindTextureUnit(table_unit, transfer_table_.name());
    glViewport(0, 0, size_.x, size_.y);
    glDisable(GL_SCISSOR_TEST);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE_MINUS_DST_ALPHA, GL_ONE);

    for (const int end = drawn_ + std::min(slices, remaining()); drawn_ < end;) {
        const int batch_end = std::min(end, (drawn_ / slices_per_mask + 1) * slices_per_mask);
        glBindFramebuffer(GL_FRAMEBUFFER, target_.name());
        glDepthMask(GL_FALSE);
        program_->use();
        glBindVertexArray(layout_.name());
        glDrawArrays(GL_TRIANGLES, stack_.starts[drawn_], stack_.starts[batch_end] - stack_.starts[drawn_]);
        drawn_ = batch_end;
        if (drawn_ % slices_per_mask == 0) mask_opaque_pixels();
    }
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    gl::check("draw the volume");
}

void Slicer::mask_opaque_pixels() const {
    glBindFramebuffer(GL_FRAMEBUFFER, depth_target_.name());
    glDepthMask(GL_TRUE);
    glBindTextureUnit(frame_unit, frame_.name());
    mask_opaque_.draw();
    glBindTextureUnit(frame_unit, 0);
}

void Slicer::swap_frame(gl::Texture& frame, glm::ivec2& size) {
    std::swap(frame_, frame);
    std::swap(size_, size);
}

void FramePresenter::draw(const gl::Texture* frame) const {
    glBindTextureUnit(frame_unit, frame != nullptr ? frame->name() : 0);
    pass_.set("has_frame", frame != nullptr ? 1 : 0);
    pass_.draw();
    glBindTextureUnit(frame_unit, 0);
}

}  // namespace voxwright
