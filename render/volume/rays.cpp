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

Rays::Rays(const Shot& shot)
    : main_grid_(shot.layers.front().grid),
      bounds_(shot.bounds),
      first_corner_(corners_of(main_grid_)[0]),
      layer_(longest_side(main_grid_) * opacity_layer_share),
      starts_at_origin_(!shot.camera.is_parallel),
      spacing_(shot.spacing / layer_),
      passes_(shot.passes) {
    const auto corners = bounds_.corners(main_grid_);
    const auto in_space = [&](const Vector3& position) { return (position - first_corner_) / layer_; };
    to_space_ = glm::dmat3(placement_of(main_grid_));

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
    clip(shot.rendering.clipping);
}

glm::dmat4 Rays::placement_of(const Grid& grid) const {
    const auto corners = corners_of(grid);
    const auto side = [&](int corner) { return glm::dvec4((corners.at(corner) - corners[0]) / layer_, 0); };
    return {side(1), side(2), side(4), glm::dvec4((corners[0] - first_corner_) / layer_, 1)};
}

void Rays::clip(const Clipping& clipping) {
    box_ = {clipping.low, clipping.high};
    for (const ClipPlane& plane : clipping.planes) {
        clip_planes_.emplace_back(plane.normal * to_space_, -dot(plane.normal, plane.point - first_corner_) / layer_);
    }
}

Rays Rays::from_light(int side) const {
    const glm::dvec3 across =
        glm::normalize(glm::cross(to_light_, std::abs(to_light_.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(1, 0, 0)));
    const auto spanning = [&](const glm::dvec3& way) {
        const glm::dvec3 extents = glm::abs(way * to_space_) * (bounds_.high - bounds_.low);
        return way * (extents.x + extents.y + extents.z);
    };
    const glm::dvec3 right = spanning(across);
    const glm::dvec3 up = spanning(glm::cross(to_light_, across));
    Rays rays = *this;
    rays.origins_ = {right / double(side), up / double(side),
                     (to_space_ * (bounds_.low + bounds_.high) - right - up) / 2.0};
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
    program.set("box_low", glm::vec3(box_.low));
    program.set("box_high", glm::vec3(box_.high));
    program.set("clip_planes", clip_planes_);
    program.set("clip_plane_count", static_cast<int>(clip_planes_.size()));
    program.set("to_light", glm::vec3(to_light_));
    program.set("first_pixel", pass.first_pixel);
    program.set("pixel_offset", pixel_offset(pass.index, passes_));
    program.set("phase", static_cast<float>(pass.index) / static_cast<float>(passes_));
    program.set("pass_index", pass.index);
}

void Rays::bind_layer(const gl::Instance& instance, const Grid& grid) const {
    const glm::dmat4 to_texture = glm::inverse(placement_of(grid));
    instance.set("to_texture", glm::mat3(glm::dmat3(to_texture)));
    instance.set("from_main", glm::mat4(to_texture * glm::dmat4(to_space_)));
    const Bounds kept = box_.carried(main_grid_, grid);
    instance.set("kept_low", glm::vec3(glm::max(kept.low, 0.0)));
    instance.set("kept_high", glm::vec3(glm::min(kept.high, 1.0)));
}

}  // namespace voxwright
