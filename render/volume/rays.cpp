#include "render/volume/rays.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace voxwright {

namespace {

/// Subpixel jitter on a rank-1 lattice: each pass has its own row and column within the pixel.
glm::vec2 pixel_offset(int pass, int passes) {
    if (passes == 4)
        return std::array{glm::vec2(-1, -3), glm::vec2(1, 3), glm::vec2(3, -1), glm::vec2(-3, 1)}.at(pass) / 8.0F;
    const double turns = (pass - (passes - 1) / 2.0) / std::numbers::phi + 0.5;
    return {(pass + 0.5) / passes - 0.5, turns - std::floor(turns) - 0.5};
}

}  // namespace

Rays::Rays(const Grid& grid, const Shot& shot)
    : layer_(longest_side(grid) * opacity_layer_share),
      starts_at_origin_(!shot.camera.is_parallel),
      spacing_(shot.spacing / layer_),
      passes_(shot.passes) {
    const auto corners = corners_of(grid);
    const auto in_space = [&](const Vector3& position) { return (position - corners[0]) / layer_; };
    to_space_ = {in_space(corners[1]), in_space(corners[2]), in_space(corners[4])};

    const Camera& camera = shot.camera;
    const glm::dvec3 right = camera.right();
    const glm::dvec3 up = camera.up;
    const glm::dvec3 back = camera.back;
    const double step = 2 * camera.half_view / std::min(shot.size.x, shot.size.y);
    const glm::dmat3 spread =
        step * glm::dmat3(right, up, -(right * double(shot.size.x) + up * double(shot.size.y)) / 2.0);
    (camera.is_parallel ? origins_ : ways_) = camera.is_parallel ? spread * (camera.distance / layer_) : spread;
    origins_[2] += in_space(camera.is_parallel ? camera.target : camera.eye());
    ways_[2] -= back;

    const Light& light = shot.rendering.light;
    const double azimuth = glm::radians(light.azimuth);
    const double elevation = glm::radians(light.elevation);
    to_light_ = std::cos(elevation) * (std::sin(azimuth) * right + std::cos(azimuth) * back) + std::sin(elevation) * up;
    // Half-angle slicing: planes halfway between the eye and the light are in front-to-back order for both.
    const bool is_half_angle = shot.rendering.mode == Mode::slicing && shot.rendering.has_shadows;
    const glm::dvec3 normal = -(is_half_angle ? glm::normalize(back + to_light_) : back);
    spacing_ *= -glm::dot(normal, back);
    const auto depth_of = [&](const Vector3& corner) { return glm::dot(normal, in_space(corner)); };
    const auto [nearest, farthest] = std::ranges::minmax(corners, {}, depth_of);
    depth_plane_ = {normal, -depth_of(nearest)};
    segment_count_ = static_cast<int>((depth_of(farthest) - depth_of(nearest)) / spacing_) + 2;
    clip(shot.rendering.clipping, corners[0]);
}

void Rays::clip(const Clipping& clipping, const Vector3& first_corner) {
    box_low_ = clipping.low;
    box_high_ = clipping.high;
    for (const ClipPlane& plane : clipping.planes) {
        clip_planes_.emplace_back(plane.normal * to_space_, -dot(plane.normal, plane.point - first_corner) / layer_);
    }
}

Rays Rays::from_light(int side) const {
    const glm::dvec3 across =
        glm::normalize(glm::cross(to_light_, std::abs(to_light_.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(1, 0, 0)));
    const auto spanning = [&](const glm::dvec3& way) {
        const glm::dvec3 extents = glm::abs(way * to_space_);
        return way * (extents.x + extents.y + extents.z);
    };
    const glm::dvec3 right = spanning(across);
    const glm::dvec3 up = spanning(glm::cross(to_light_, across));
    Rays rays = *this;
    rays.origins_ = {right / double(side), up / double(side), to_space_ * glm::dvec3(0.5) - (right + up) / 2.0};
    rays.ways_ = {glm::dvec3(0), glm::dvec3(0), -to_light_};
    rays.starts_at_origin_ = false;
    return rays;
}

glm::mat4 Rays::to_picture(int side) const {
    glm::dmat4 from_picture(glm::dmat3(origins_[0] * double(side), origins_[1] * double(side), ways_[2]));
    from_picture[3] = {origins_[2], 1};
    return glm::inverse(from_picture) * glm::dmat4(to_space_);
}

void Rays::bind(const gl::Program& program, const Pass& pass) const {
    program.set("ray_origins", glm::mat3(origins_));
    program.set("ray_ways", glm::mat3(ways_));
    program.set("to_texture", glm::mat3(glm::inverse(to_space_)));
    program.set("depth_plane", glm::vec4(depth_plane_));
    program.set("starts_at_origin", starts_at_origin_ ? 1 : 0);
    program.set("spacing", static_cast<float>(spacing_));
    program.set("segment_count", segment_count_);
    program.set("box_low", box_low_);
    program.set("box_high", box_high_);
    program.set("clip_planes", clip_planes_);
    program.set("clip_plane_count", static_cast<int>(clip_planes_.size()));
    program.set("to_light", glm::vec3(to_light_));
    program.set("first_pixel", pass.first_pixel);
    program.set("pixel_offset", pixel_offset(pass.index, passes_));
    program.set("phase", static_cast<float>(pass.index) / static_cast<float>(passes_));
    program.set("pass_index", pass.index);
}

}  // namespace voxwright
