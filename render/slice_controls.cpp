#include "render/slice_controls.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

SliceSlider::SliceSlider(const SliceFrame& frame, double scale) : strip_(frame.area()) {
    strip_.width = std::min(static_cast<int>(width * scale), frame.area().width);
    strip_.x += frame.area().width - strip_.width;
    const SlicePlane& plane = frame.plane();
    for (const Index3& corner : corner_voxels({.size = frame.grid().size})) {
        const double slice = plane.distance_of(centre_of(corner)) / dot(plane.normal, frame.step());
        first_ = std::min(first_, slice);
        last_ = std::max(last_, slice);
    }
}

Point SliceSlider::point_of(double slice) const {
    const double share = last_ > first_ ? (slice - first_) / (last_ - first_) : 0.5;
    return {strip_.centre().x, strip_.y + std::lerp(strip_.height - strip_.width, strip_.width, share)};
}

double SliceSlider::slices_to(Point pixel) const {
    const double share = (bottom().y - pixel.y) / std::max(bottom().y - top().y, 1.0);
    return std::round(std::lerp(first_, last_, std::clamp(share, 0.0, 1.0)));
}

std::array<CrosshairArm, 4> crosshair_arms(const View& view, const SliceFrame& frame, Plane plane) {
    const Point middle = frame.pixel_of(view.cursor_index());
    const double reach = 0.36 * std::min(frame.area().width, frame.area().height);
    std::array<CrosshairArm, 4> arms;
    std::size_t count = 0;
    for (const Plane marked : all_planes) {
        if (marked == plane) continue;
        const Vector3 along =
            glm::normalize(cross(frame.inward(), view.frame(frame.grid(), marked, frame.area()).inward()));
        for (const double side : {-1, 1}) {
            const Point way{side * dot(along, frame.rightward()), side * dot(along, frame.downward())};
            arms.at(count++) = {marked, way, {middle.x + reach * way.x, middle.y + reach * way.y}};
        }
    }
    return arms;
}

}  // namespace voxwright
