#include "render/volume/surface_drawer.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace voxwright {

void SurfaceDrawer::upload() {
    std::vector<glm::vec3> positions;
    std::vector<std::uint32_t> indices;
    origin_ = meshes_->front().vertices.front();
    radius_ = 0;
    for (const Mesh& mesh : *meshes_) {
        for (const auto& triangle : mesh.triangles) {
            for (const std::uint32_t corner : triangle)
                indices.push_back(static_cast<std::uint32_t>(positions.size()) + corner);
        }
        for (const Vector3& vertex : mesh.vertices) {
            positions.emplace_back(vertex - origin_);
            radius_ = std::max(radius_, glm::distance(vertex, origin_));
        }
    }
    positions_ = gl::make_buffer(positions.size() * sizeof(glm::vec3), positions.data());
    indices_ = gl::make_buffer(indices.size() * sizeof(std::uint32_t), indices.data());
    glVertexArrayVertexBuffer(vertex_array_.name(), 0, positions_.name(), 0, sizeof(glm::vec3));
    glVertexArrayAttribFormat(vertex_array_.name(), 0, 3, GL_FLOAT, GL_FALSE, 0);
    glEnableVertexArrayAttrib(vertex_array_.name(), 0);
    glVertexArrayElementBuffer(vertex_array_.name(), indices_.name());
}

const gl::Texture& SurfaceDrawer::draw(const std::shared_ptr<const std::vector<Mesh>>& meshes,
                                       const HiddenLabels& hidden, const Camera& camera, glm::ivec2 size) {
    if (meshes == meshes_ && hidden == hidden_ && camera == camera_ && size == target_.size()) return target_.texture();
    if (std::exchange(meshes_, meshes) != meshes) upload();
    hidden_ = hidden;
    camera_ = camera;
    if (size != target_.size()) depth_ = gl::make_texture(GL_DEPTH_COMPONENT32F, size, GL_NEAREST);
    target_.resize(size);
    target_.clear();
    target_.aim();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth_.name(), 0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);

    const glm::dvec2 half = glm::dvec2(size) * (camera.half_view / std::min(size.x, size.y));
    const double far = glm::distance(camera.eye(), origin_) + 1.01 * radius_;
    const double near = 1e-2 * camera.distance;
    const glm::dvec2 side = half * (camera.is_parallel ? camera.distance : near);
    program_.use();
    program_.set("to_eye", glm::mat4(glm::lookAt(camera.eye() - origin_, camera.target - origin_, camera.up)));
    program_.set("projection",
                 glm::mat4(camera.is_parallel ? glm::ortho(-side.x, side.x, -side.y, side.y, -far, far)
                                              : glm::frustum(-side.x, side.x, -side.y, side.y, near, far + near)));
    glBindVertexArray(vertex_array_.name());
    std::size_t first = 0;
    for (const Mesh& mesh : *meshes) {
        const std::size_t count = 3 * mesh.triangles.size();
        program_.set("colour", gl::as_glm(mesh.name.colour));
        if (mesh.name.label >= palette_size || !hidden[mesh.name.label]) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
            const auto* offset = reinterpret_cast<const void*>(4 * first);
            glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(count), GL_UNSIGNED_INT, offset);
        }
        first += count;
    }
    glBindVertexArray(0);
    glDisable(GL_DEPTH_TEST);
    return target_.texture();
}

}  // namespace voxwright
