#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include <glm/glm.hpp>
#include <glm/gtx/component_wise.hpp>

namespace voxwright {

using Index3 = std::array<std::int64_t, 3>;
using Vector3 = glm::dvec3;

constexpr std::int64_t voxel_count(const Index3& size) {
    return size[0] * size[1] * size[2];
}

/// The linear index of a voxel in a volume stored with x fastest.
constexpr std::int64_t offset_of(const Index3& voxel, const Index3& size) {
    return voxel[0] + size[0] * (voxel[1] + size[1] * voxel[2]);
}

constexpr Index3 voxel_at(std::int64_t offset, const Index3& size) {
    return {offset % size[0], offset / size[0] % size[1], offset / size[0] / size[1]};
}

constexpr Vector3 centre_of(const Index3& voxel) {
    return {static_cast<double>(voxel[0]), static_cast<double>(voxel[1]), static_cast<double>(voxel[2])};
}

constexpr std::int64_t divide_up(std::int64_t value, std::int64_t divisor) {
    return (value + divisor - 1) / divisor;
}

constexpr std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
    return divide_up(value, multiple) * multiple;
}

/// For formatting, sorting, and the library's public interface.
constexpr std::array<double, 3> as_array(const Vector3& vector) {
    return {vector.x, vector.y, vector.z};
}

/// Turns each -0 into 0, so that no file or table shows "-0".
inline Vector3 without_negative_zero(const Vector3& vector) {
    return vector + 0.0;
}

/// Such as "256 × 256 × 108".
std::string describe(const Index3& size);

/// An axis-aligned box of voxels.
struct Box {
    Index3 origin{};
    Index3 size{};

    bool operator==(const Box&) const = default;
};

std::array<Index3, 8> corner_voxels(const Box& box);

/// The box grown by `margin` on each side, and clipped to `bounds`.
Box widened(const Box& box, const Index3& margin, const Box& bounds);

/// It has no voxel if they do not meet.
Box intersection(const Box& a, const Box& b);

/// A range of consecutive slices.
struct Slices {
    std::int64_t first = 0;
    std::int64_t count = 0;

    [[nodiscard]] std::int64_t end() const { return first + count; }
    [[nodiscard]] Slices within(const Slices& bounds) const;
    [[nodiscard]] Slices widened(std::int64_t before, std::int64_t after) const {
        return {first - before, count + before + after};
    }
};

/// Maps the indices of a cropped or resampled grid to those of the original grid.
struct Placement {
    Vector3 offset{};
    Vector3 scale{1, 1, 1};

    [[nodiscard]] Vector3 to_original(const Vector3& index) const;
    [[nodiscard]] Vector3 from_original(const Vector3& index) const;

    bool operator==(const Placement&) const = default;
};

/// The geometry of a volume: its size, and the transform from voxel indices to patient space (LPS, mm).
struct Grid {
    Index3 size{1, 1, 1};
    Vector3 spacing{1, 1, 1};
    /// The centre of the first voxel.
    Vector3 origin{};
    /// The columns are the unit directions of the index axes. They need not be perpendicular: gantry tilt shears them.
    glm::dmat3 axes{1.0};
    /// Whether the file specified the patient's orientation.
    bool oriented = false;
    /// False where the file gave no spacing, so that lengths are in voxels.
    bool physical = false;

    [[nodiscard]] Vector3 position_of(const Vector3& index) const;
    [[nodiscard]] Vector3 index_of(const Vector3& position) const;
    /// The columns are the displacements from one voxel to the next along each axis.
    [[nodiscard]] glm::dmat3 steps() const;
    [[nodiscard]] double voxel_volume() const;
    /// The voxel that a fractional index falls in, if it is within the grid.
    [[nodiscard]] std::optional<Index3> voxel_nearest(const Vector3& index) const;
    [[nodiscard]] const char* unit() const { return physical ? "mm" : "voxel"; }
    /// False if the axes are coplanar, or any number is not finite.
    [[nodiscard]] bool spans_space() const;

    bool operator==(const Grid&) const = default;
};

/// Whether both have the same size and, if both are oriented, all voxel positions agree to within a tenth of a voxel.
bool is_same_grid(const Grid& own, const Grid& scan);
/// Throws unless they do. `subject` is a plural noun that begins the error message.
void check_same_grid(const Grid& own, const Grid& scan, const std::string& subject);

}  // namespace voxwright
