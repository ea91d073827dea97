#include "render/camera.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

namespace {

/// Rotates `from` towards `to`, which is perpendicular to it. Normalising keeps rounding errors from accumulating.
Vector3 turned(const Vector3& from, const Vector3& to, double angle) {
    const Vector3 vector = from * std::cos(angle) + to * std::sin(angle);
    return without_negative_zero(glm::normalize(vector));
}

}  // namespace

std::array<Vector3, 8> corners_of(const Grid& grid) {
    std::array<Vector3, 8> corners{};
    for (int corner = 0; corner < 8; ++corner) {
        Vector3 index{};
        for (int axis = 0; axis < 3; ++axis)
            index[axis] = static_cast<double>((corner >> axis & 1) * grid.size[axis]) - 0.5;
        corners.at(corner) = grid.position_of(index);
    }
    return corners;
}

double longest_side(const Grid& grid) {
    double longest = 0;
    for (int axis = 0; axis < 3; ++axis)
        longest = std::max(longest, static_cast<double>(grid.size[axis]) * grid.spacing[axis]);
    return longest;
}

Camera Camera::facing(const Grid& grid, Side side) {
    return Camera().turned_to(grid, side);
}

Camera Camera::turned_to(const Grid& grid, Side side) const {
    constexpr std::array<Vector3, 6> stands{{{0, -1, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}};
    const auto corners = corners_of(grid);
    Camera camera{.target = without_negative_zero((corners.front() + corners.back()) * 0.5),
                  .back = stands.at(static_cast<std::size_t>(side)),
                  .up = side == Side::superior || side == Side::inferior ? Vector3{0, -1, 0} : Vector3{0, 0, 1},
                  .distance = 0,
                  .half_view = half_view,
                  .is_parallel = is_parallel};
    for (const Vector3& corner : corners) {
        const Vector3 offset = corner - camera.target;
        const double aside = std::max(std::abs(dot(offset, camera.right())), std::abs(dot(offset, camera.up)));
        constexpr double margin = 1.03;
        camera.distance =
            std::max(camera.distance, (is_parallel ? 0 : dot(offset, camera.back)) + margin * aside / half_view);
    }
    return camera;
}

std::optional<Point> Camera::pixel_of(const Vector3& position, const Rectangle& area) const {
    const Vector3 offset = position - eye();
    const double depth = is_parallel ? distance : -dot(offset, back);
    if (depth < 1e-3 * distance) return std::nullopt;
    const double scale = std::min(area.width, area.height) / (2 * half_view * depth);
    return Point{area.centre().x + scale * dot(offset, right()), area.centre().y - scale * dot(offset, up)};
}

glm::dmat4 Camera::projection(const Rectangle& area) const {
    const auto row = [&](const Vector3& direction) { return glm::dvec4(direction, -dot(direction, eye())); };
    const glm::dvec4 depth = is_parallel ? glm::dvec4(0, 0, 0, distance) : row(-back);
    const double scale = std::min(area.width, area.height) / (2 * half_view);
    return glm::transpose(glm::dmat4(area.centre().x * depth + scale * row(right()),
                                     area.centre().y * depth - scale * row(up), glm::dvec4(0), depth));
}

void Camera::set_half_view(double wanted) {
    distance *= half_view / wanted;
    half_view = wanted;
}

void Camera::orbit(double rightward, double downward) {
    back = turned(back, right(), -rightward);
    const Vector3 side = right();
    back = turned(back, up, downward);
    up = cross(back, without_negative_zero(glm::normalize(side)));
}

Vector3 Camera::upright() const {
    for (const int axis : {2, 1, 0}) {
        if (std::abs(right()[axis]) < 1e-6)
            return without_negative_zero(Grid().axes[axis] * (up[axis] < -1e-6 ? -1.0 : 1.0));
    }
    return up;
}

void Camera::orbit_upright(double rightward, double downward) {
    const Vector3 pole = upright();
    const double elevation = std::atan2(dot(back, pole), dot(up, pole));
    orbit(0, -elevation);
    up = pole;
    orbit(rightward, elevation + downward);
}

void Camera::pan(double rightward, double downward) {
    target = target - right() * (rightward * span()) + up * (downward * span());
}

void Camera::zoom(double factor, const Grid& grid) {
    const double longest = longest_side(grid);
    const double closest =
        is_parallel ? glm::compMin(grid.spacing) : std::min(longest / 8, 30 * glm::compMin(grid.spacing));
    const double wanted = distance / factor;
    distance = std::clamp(wanted, std::min(closest, distance), std::max(40 * longest, distance));
    if (!is_parallel && wanted < distance) target -= back * (distance - wanted);
}

}  // namespace voxwright
