#pragma once

#include "render/volume/shot.hpp"

namespace voxwright {

/// The rays of a picture and the planes on which they are sampled, as ray.glsl takes them. Their space has the
/// patient's axes and its origin at the grid's first corner. Its unit is the opacity layer; see `opacity_layer_share`.
class Rays {
public:
    Rays(const Grid& grid, const Shot& shot);

    /// Parallel rays from the light, sampled on the same planes, that cover the grid with `side` by `side` pixels.
    [[nodiscard]] Rays from_light(int side) const;
    /// For rays from the light: maps texture coordinates to the light's picture, from 0 to 1.
    [[nodiscard]] glm::mat4 to_picture(int side) const;

    [[nodiscard]] int segment_count() const { return segment_count_; }
    /// The thickness of the opacity layer, in the grid's unit.
    [[nodiscard]] double layer() const { return layer_; }
    void bind(const gl::Program& program, const Pass& pass) const;

private:
    void clip(const Clipping& clipping, const Vector3& first_corner);

    double layer_;
    glm::dmat3 to_space_{};
    glm::dmat3 origins_{}, ways_{};
    bool starts_at_origin_;
    glm::dvec3 to_light_{};
    glm::dvec4 depth_plane_{};
    double spacing_;
    int segment_count_ = 0;
    int passes_;
    glm::vec3 box_low_{}, box_high_{};
    std::vector<glm::vec4> clip_planes_;
};

}  // namespace voxwright
