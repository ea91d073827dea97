#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <glm/mat4x4.hpp>

#include "core/grid.hpp"
#include "core/histogram.hpp"

namespace voxwright {

/// The convex hull of what is no padding, in some successive slices of a scan.
struct SliceHull {
    using Corner = std::array<std::int32_t, 2>;

    /// It holds up to the next hull's first slice.
    std::int64_t first_slice = 0;
    /// Pixels, in order around it. There are none if all is padding.
    std::vector<Corner> corners;

    /// The first and the last pixel within it, for each row. In a row that it misses, the first is the greater.
    [[nodiscard]] std::vector<std::array<std::int32_t, 2>> rows(std::int64_t height) const;
    bool operator==(const SliceHull&) const = default;
};

/// Where a padded scan has data. Unlike the padding's value, this still holds after a filter.
struct FieldOfView {
    /// Of the scan as it was opened.
    Index3 size{};
    /// There is at least one. They are shared, since headers are copied often.
    std::shared_ptr<const std::vector<SliceHull>> hulls;
    /// From the grid's indices to those of the scan.
    glm::dmat4 to_scan{1.0};
    /// How far filters have blended the padding into the data, in the scan's voxels.
    Vector3 rim{};
    /// Whether much padding lies within the hulls, as in a ring, or where it stands for the air around a patient.
    bool encloses_padding = false;
    /// The range of the scan's materials, for as long as the steps keep their results within it.
    std::optional<ValueRange> values;

    /// `mark_data` sets each pixel of a slice to 1, or to 0 if it is padding. Empty if the scan has next to no padding.
    static std::optional<FieldOfView> find(
        const Index3& size, const std::function<void(std::int64_t slice, std::span<std::uint8_t>)>& mark_data);

    /// The size of the table in which kernels look it up.
    [[nodiscard]] std::int64_t table_bytes() const { return 4 * size[2] + 8 * size[1] * std::ssize(*hulls); }

    /// Widens the rim by a filter's radius, which is in the grid's voxels.
    void blend(const Vector3& radius);
    /// Follows the volume onto a new grid, whose indices `to_former` maps to those of the former one.
    void regrid(const glm::dmat4& to_former);
    /// Replaces the last `regrid` along z, if the scan's slices were uneven. Each slice of the grid has the hull of its
    /// entry in `sources`, or else holds no data.
    void restack(const std::vector<std::optional<std::int64_t>>& sources);

    bool operator==(const FieldOfView& other) const;
};

}  // namespace voxwright
