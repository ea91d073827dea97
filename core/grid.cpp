#include "core/grid.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace voxwright {

double dot(const Vector3& a, const Vector3& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Vector3 cross(const Vector3& a, const Vector3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double length_of(const Vector3& vector) {
    return std::sqrt(dot(vector, vector));
}

Vector3 scaled(const Vector3& vector, double factor) {
    // Adding zero turns -0 into 0, which reads better in headers.
    return {vector[0] * factor + 0.0, vector[1] * factor + 0.0, vector[2] * factor + 0.0};
}

Vector3 difference(const Vector3& a, const Vector3& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

Box widened(const Box& box, const Index3& margin, const Box& bounds) {
    Box wide;
    for (int axis = 0; axis < 3; ++axis) {
        wide.origin[axis] = std::max(box.origin[axis] - margin[axis], bounds.origin[axis]);
        wide.size[axis] =
            std::min(box.origin[axis] + box.size[axis] + margin[axis], bounds.origin[axis] + bounds.size[axis]) -
            wide.origin[axis];
    }
    return wide;
}

Slices Slices::within(const Slices& bounds) const {
    const std::int64_t start = std::max(first, bounds.first);
    return {start, std::max<std::int64_t>(std::min(end(), bounds.end()) - start, 0)};
}

std::string describe(const Index3& size) {
    return fmt::format("{} × {} × {}", size[0], size[1], size[2]);
}

Vector3 Placement::to_original(const Vector3& index) const {
    return {offset[0] + scale[0] * index[0], offset[1] + scale[1] * index[1], offset[2] + scale[2] * index[2]};
}

Vector3 Placement::from_original(const Vector3& index) const {
    return {(index[0] - offset[0]) / scale[0], (index[1] - offset[1]) / scale[1], (index[2] - offset[2]) / scale[2]};
}

Vector3 Grid::position_of(const Vector3& index) const {
    Vector3 position = origin;
    for (int axis = 0; axis < 3; ++axis) {
        for (int i = 0; i < 3; ++i) position[i] += axes[axis][i] * spacing[axis] * index[axis];
    }
    return position;
}

Vector3 Grid::index_of(const Vector3& position) const {
    const std::array<Vector3, 3> along = steps();
    Vector3 index{};
    for (int axis = 0; axis < 3; ++axis) {
        const Vector3 normal = cross(along[(axis + 1) % 3], along[(axis + 2) % 3]);
        index[axis] = dot(difference(position, origin), normal) / dot(along[axis], normal);
    }
    return index;
}

std::array<Vector3, 3> Grid::steps() const {
    return {scaled(axes[0], spacing[0]), scaled(axes[1], spacing[1]), scaled(axes[2], spacing[2])};
}

double Grid::voxel_volume() const {
    return std::abs(dot(cross(axes[0], axes[1]), axes[2])) * spacing[0] * spacing[1] * spacing[2];
}

std::optional<Index3> Grid::voxel_nearest(const Vector3& index) const {
    Index3 voxel{};
    for (int axis = 0; axis < 3; ++axis) {
        voxel[axis] = std::llround(std::floor(index[axis] + 0.5));
        if (voxel[axis] < 0 || voxel[axis] >= size[axis]) return std::nullopt;
    }
    return voxel;
}

bool Grid::spans_space() const {
    return std::abs(dot(cross(axes[0], axes[1]), axes[2])) > 1e-3 && std::isfinite(length_of(position_of({1, 1, 1})));
}

void check_same_grid(const Grid& own, const Grid& scan, const std::string& subject) {
    if (own.size != scan.size) {
        throw Error("{} are {} voxels, but the scan is {}.", subject, describe(own.size), describe(scan.size));
    }
    // Scripts often write labels without geometry, and then only the size can be compared.
    if (!own.oriented || !scan.oriented) return;
    for (int corner = 0; corner < 8; ++corner) {
        Vector3 index{};
        for (int axis = 0; axis < 3; ++axis)
            index[axis] = static_cast<double>((corner >> axis & 1) * (own.size[axis] - 1));
        if (length_of(difference(own.position_of(index), scan.position_of(index))) >
            0.1 * std::ranges::min(scan.spacing)) {
            throw Error("{} lie on another grid than the scan: origin, spacing or direction differ.", subject);
        }
    }
}

}  // namespace voxwright
