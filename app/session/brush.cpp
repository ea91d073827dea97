#include "app/session/brush.hpp"

#include <algorithm>
#include <cmath>

#include "render/slice_frame.hpp"

namespace voxwright {

Brush::Brush(const Grid& grid, const std::optional<Vector3>& normal, double radius, std::uint8_t label)
    : grid_(grid),
      normal_(normal.value_or(Vector3{})),
      radius_(radius),
      stroke_(std::make_shared<Stroke>(Stroke{.label = label})) {
    grid_.origin = {};
}

Box Brush::box_around(const Vector3& from, const Vector3& to) const {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        const double rate = std::hypot(grid_.index_of({1, 0, 0})[axis], grid_.index_of({0, 1, 0})[axis],
                                       grid_.index_of({0, 0, 1})[axis]);
        // An oblique plane meets voxels whose centres lie off it.
        const bool is_across = normal_ == SlicePlane::across(axis, 0).normal;
        const double reach = is_across ? 0 : (radius_ + SlicePlane{.normal = normal_}.half_voxel()) * rate;
        box.origin[axis] = std::max<std::int64_t>(std::llround(std::min(from[axis], to[axis]) - reach), 0);
        const std::int64_t end =
            std::min<std::int64_t>(std::llround(std::max(from[axis], to[axis]) + reach) + 1, grid_.size[axis]);
        box.size[axis] = std::max<std::int64_t>(end - box.origin[axis], 0);
    }
    return box;
}

void Brush::move_to(const Vector3& index) {
    const SlicePlane plane{index, normal_};
    const bool continues = last_ && std::abs(plane.distance_of(*last_)) <= 1e-6 * plane.half_voxel();
    const Vector3 from = continues ? last_.value_or(index) : index;
    last_ = index;
    const Vector3 way = index - from;
    const Vector3 path = grid_.position_of(way);
    const Vector3 step = grid_.steps()[0];
    const double length = glm::length(path);
    const Box box = box_around(from, index);
    for (std::int64_t row = 0; row < box.size[1] * box.size[2]; ++row) {
        Index3 voxel{box.origin[0], box.origin[1] + row % box.size[1], box.origin[2] + row / box.size[1]};
        const Vector3 start = grid_.position_of(centre_of(voxel) - from);
        // Along a row, both the squared distance from `from` and the way along the path are polynomials.
        const std::array squares{dot(start, start), 2 * dot(start, step), dot(step, step)};
        const std::array alongs{length > 0 ? dot(start, path) / length : 0, length > 0 ? dot(step, path) / length : 0};
        for (std::int64_t i = 0; i < box.size[0]; ++i, ++voxel[0]) {
            const auto x = static_cast<double>(i);
            if (!is_ball() && !plane.meets(voxel)) continue;
            const double off_plane = plane.distance_of(centre_of(voxel));
            const double square = squares[0] + x * (squares[1] + x * squares[2]) - off_plane * off_plane;
            if (continues && square < 0.999 * radius_ * radius_) continue;
            const double along = alongs[0] + x * alongs[1];
            const double nearest = std::clamp(along, 0.0, length);
            if (square - nearest * (2 * along - nearest) <= radius_ * radius_ * (1 + 1e-12)) cover(voxel);
        }
    }
    // A brush thinner than a voxel still paints the voxels that it passes through.
    const int dots = static_cast<int>(std::min(4 * glm::length(way), 1e6)) + 1;
    for (int i = 0; i <= dots; ++i) dot_at(from + way * (1.0 * i / dots));
}

void Brush::dot_at(const Vector3& index) {
    if (const auto voxel = grid_.voxel_nearest(index)) cover(*voxel);
}

void Brush::cover(const Index3& voxel) {
    if (covered_.insert(offset_of(voxel, grid_.size)).second) stroke_->add(voxel);
}

}  // namespace voxwright
