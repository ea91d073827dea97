#pragma once

#include "render/volume/shot.hpp"

namespace voxwright {

/// The rays of a picture and the planes on which they are sampled, as ray.glsl takes them. Their space has the
/// patient's axes and its origin at the main grid's first corner. Its unit is the opacity layer; see
/// `opacity_layer_share`.
class Rays {
public:
    explicit Rays(const Shot& shot);

    /// Parallel rays from the light, sampled on the same planes, that cover all layers with `side` by `side` pixels.
    [[nodiscard]] Rays from_light(int side) const;
    /// For rays from the light: maps texture coordinates to the light's picture, from 0 to 1.
    [[nodiscard]] glm::mat4 to_picture(int side) const;

    [[nodiscard]] int segment_count() const { return segment_count_; }
    /// The thickness of the opacity layer, in the grid's unit.
    [[nodiscard]] double layer() const { return layer_; }
    void bind(const gl::Program& program, const Pass& pass) const;
    /// Tells fused_layer.glsl where a layer lies.
    void bind_layer(const gl::Instance& instance, const Grid& grid) const;

private:
    /// From the texture coordinates of a grid to space.
    [[nodiscard]] glm::dmat4 placement_of(const Grid& grid) const;
    void clip(const Clipping& clipping);

    Grid main_grid_;
    Bounds bounds_;
    Vector3 first_corner_;
    double layer_;
    glm::dmat3 to_space_{};
    glm::dmat3 origins_{}, ways_{};
    bool starts_at_origin_;
    glm::dvec3 to_light_{};
    glm::dvec4 depth_plane_{};
    double spacing_;
    int segment_count_ = 0;
    int passes_;
    Bounds box_;
    std::vector<glm::vec4> clip_planes_;
};

}  // namespace voxwright
