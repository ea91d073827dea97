#pragma once

#include <memory>

#include "core/mesh.hpp"
#include "render/camera.hpp"
#include "render/colour.hpp"
#include "render/volume/target.hpp"

namespace voxwright {

/// Draws triangle meshes with flat shading, so that their facets show as they will in print.
class SurfaceDrawer {
public:
    /// The picture is kept until one of these changes. Its alpha is premultiplied.
    const gl::Texture& draw(const std::shared_ptr<const std::vector<Mesh>>& meshes, const HiddenLabels& hidden,
                            const Camera& camera, glm::ivec2 size);

private:
    void upload();

    gl::Program program_{{"surface.vert"}, {"surface.frag"}, ""};
    gl::VertexArray vertex_array_ = gl::make_vertex_array();
    Target target_{GL_RGBA8};
    gl::Texture depth_;
    gl::Buffer positions_, indices_;
    /// Positions are relative to this, and no farther from it than `radius_`.
    Vector3 origin_{};
    double radius_ = 0;
    std::shared_ptr<const std::vector<Mesh>> meshes_;
    HiddenLabels hidden_;
    Camera camera_;
};

}  // namespace voxwright
