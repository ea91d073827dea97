#include "render/clip_handles.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

namespace {

constexpr double thinnest_box = 0.01;

double stalk_length(const Grid& grid) {
    return longest_side(grid) / 4;
}

/// The multiple of `way` by which a handle must move to follow the mouse. If `way` points at the eye, the handle
/// follows vertical mouse movement.
double followed(const Camera& camera, const Rectangle& area, const Vector3& position, const Vector3& way, Point move) {
    constexpr double little = 1e-3;
    const auto from = camera.pixel_of(position, area);
    const auto to = camera.pixel_of(position + way * little, area);
    if (!from || !to) return 0;
    const Point rate{(to->x - from->x) / little, (to->y - from->y) / little};
    const double face_on = glm::length(way) * std::min(area.width, area.height) / camera.span();
    if (std::hypot(rate.x, rate.y) < 0.2 * face_on) return std::copysign(1, dot(way, camera.back)) * move.y / face_on;
    return (move.x * rate.x + move.y * rate.y) / (rate.x * rate.x + rate.y * rate.y);
}

}  // namespace

Vector3 crop_position(const Clipping& clipping, const Grid& grid, const Vector3& shares) {
    Vector3 index{};
    for (int axis = 0; axis < 3; ++axis)
        index[axis] =
            std::lerp(clipping.low[axis], clipping.high[axis], shares[axis]) * centre_of(grid.size)[axis] - 0.5;
    return grid.position_of(index);
}

std::vector<ClipHandle> clip_handles(const Clipping& clipping, const Grid& grid) {
    std::vector<ClipHandle> handles;
    for (std::size_t side = 0; side < 6; ++side) {
        Vector3 shares{0.5, 0.5, 0.5};
        shares[side / 2] = static_cast<double>(side % 2);
        handles.push_back({ClipHandle::Kind::side, side, crop_position(clipping, grid, shares)});
    }
    for (std::size_t i = 0; i < clipping.planes.size(); ++i) {
        const auto& [point, normal] = clipping.planes[i];
        handles.push_back({ClipHandle::Kind::tilt, i, point + normal * stalk_length(grid)});
        handles.push_back({ClipHandle::Kind::shift, i, point});
    }
    return handles;
}

std::optional<ClipHandle> handle_near(const View& view, const Grid& grid, const Rectangle& area, Point pixel,
                                      double radius) {
    std::vector<ClipHandle> handles = clip_handles(view.rendering.clipping, grid);
    std::erase_if(handles, [&](const ClipHandle& handle) {
        const auto own = view.camera.pixel_of(handle.position, area);
        return !own || std::hypot(own->x - pixel.x, own->y - pixel.y) > radius;
    });
    if (handles.empty()) return std::nullopt;
    // A plane's own handle is drawn last, and so lies on top.
    return std::ranges::max(handles, {}, [&](const ClipHandle& handle) {
        return std::pair(handle.kind == ClipHandle::Kind::shift, dot(handle.position, view.camera.back));
    });
}

void drag_handle(View& view, const Grid& grid, const Rectangle& area, const ClipHandle& handle, Point move) {
    Clipping& clipping = view.rendering.clipping;
    const Camera& camera = view.camera;
    if (handle.kind == ClipHandle::Kind::side) {
        const std::size_t axis = handle.index / 2;
        const Vector3 position = clip_handles(clipping, grid).at(handle.index).position;
        const double shift = followed(camera, area, position, grid.steps()[axis] * centre_of(grid.size)[axis], move);
        double& low = clipping.low[axis];
        double& high = clipping.high[axis];
        if (handle.index % 2 == 0) {
            low = std::max(std::min(low + shift, high - thinnest_box), 0.0);
        } else {
            high = std::min(std::max(high + shift, low + thinnest_box), 1.0);
        }
        return;
    }
    if (handle.index >= clipping.planes.size()) return;
    auto& [point, normal] = clipping.planes[handle.index];
    const Vector3 stalk = normal * stalk_length(grid);
    if (handle.kind == ClipHandle::Kind::shift) {
        point += stalk * followed(camera, area, point, stalk, move);
        return;
    }
    const Vector3 way =
        (camera.right() * move.x - camera.up * move.y) * (camera.span() / std::min(area.width, area.height));
    const Vector3 tilted = stalk + way;
    if (glm::length(tilted) > 0) normal = without_negative_zero(glm::normalize(tilted));
}

}  // namespace voxwright
