#include "core/grid.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace voxwright {

Box intersection(const Box& a, const Box& b) {
    Box both;
    for (int axis = 0; axis < 3; ++axis) {
        both.origin[axis] = std::max(a.origin[axis], b.origin[axis]);
        const std::int64_t end = std::min(a.origin[axis] + a.size[axis], b.origin[axis] + b.size[axis]);
        both.size[axis] = std::max<std::int64_t>(end - both.origin[axis], 0);
    }
    return both;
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
    return offset + scale * index;
}

Vector3 Placement::from_original(const Vector3& index) const {
    return (index - offset) / scale;
}

Vector3 Grid::position_of(const Vector3& index) const {
    // A matrix product would add the origin last, which changes the last digits of stored positions.
    return origin + axes[0] * spacing.x * index.x + axes[1] * spacing.y * index.y + axes[2] * spacing.z * index.z;
}

Vector3 Grid::index_of(const Vector3& position) const {
    // Cramer's rule divides last. Multiplying by the inverse matrix would round twice, and move ties to other voxels.
    const glm::dmat3 along = steps();
    const glm::dmat3 normals(cross(along[1], along[2]), cross(along[2], along[0]), cross(along[0], along[1]));
    return (position - origin) * normals /
           Vector3(dot(along[0], normals[0]), dot(along[1], normals[1]), dot(along[2], normals[2]));
}

glm::dmat3 Grid::steps() const {
    return {without_negative_zero(axes[0] * spacing.x), without_negative_zero(axes[1] * spacing.y),
            without_negative_zero(axes[2] * spacing.z)};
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
    return std::abs(glm::determinant(axes)) > 1e-3 && std::isfinite(glm::length(position_of({1, 1, 1})));
}

std::array<Index3, 8> corner_voxels(const Box& box) {
    std::array<Index3, 8> corners{};
    for (int corner = 0; corner < 8; ++corner) {
        for (int axis = 0; axis < 3; ++axis)
            corners.at(corner)[axis] = box.origin[axis] + (corner >> axis & 1) * (box.size[axis] - 1);
    }
    return corners;
}

bool is_same_grid(const Grid& own, const Grid& scan) {
    if (own.size != scan.size) return false;
    // Scripts often write labels without geometry, and then only the size can be compared.
    if (!own.oriented || !scan.oriented) return true;
    return std::ranges::all_of(corner_voxels({.size = own.size}), [&](const Index3& corner) {
        const Vector3 index = centre_of(corner);
        return glm::distance(own.position_of(index), scan.position_of(index)) <= 0.1 * glm::compMin(scan.spacing);
    });
}

void check_same_grid(const Grid& own, const Grid& scan, const std::string& subject) {
    if (own.size != scan.size)
        throw Error("{} are {} voxels, but the scan is {}.", subject, describe(own.size), describe(scan.size));
    if (!is_same_grid(own, scan))
        throw Error("{} lie on another grid than the scan: origin, spacing or direction differ.", subject);
}

}  // namespace voxwright
