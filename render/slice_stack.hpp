#pragma once

#include <glm/glm.hpp>
#include <vector>

#include "render/camera.hpp"

namespace voxwright {

/// The proxy geometry of slicing: the polygons in which planes that face the camera cut the volume, front to back.
struct SliceStack {
    /// Triangles, in texture coordinates.
    std::vector<glm::vec3> vertices;
    /// Where each slice begins among the vertices, and at the end their number.
    std::vector<int> starts{0};

    SliceStack() = default;
    SliceStack(const Grid& grid, const Camera& camera, double spacing);

    [[nodiscard]] int count() const { return static_cast<int>(starts.size()) - 1; }
};

}  // namespace voxwright
