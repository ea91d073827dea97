#pragma once

#include <optional>
#include <vector>

#include <glm/mat4x4.hpp>

#include "core/field_of_view.hpp"
#include "core/histogram.hpp"

namespace voxwright {

/// A shape in a volume's grid that encloses its sample. It acts like a mask whose edge is a border.
struct SampleBound {
    enum class Shape {
        /// The voxels of an earlier grid. Regridding has added padding around them.
        scan,
        /// The same, if the outermost voxels were blended with that padding.
        blended_scan,
        /// These two were a `Region`, beyond which nothing is left.
        box,
        cylinder,
    };
    Shape shape = Shape::scan;
    /// From the grid's indices to those of the shape's own box, which has `size` voxels.
    glm::dmat4 to_box{1.0};
    Vector3 size{};

    [[nodiscard]] bool is_region() const { return shape == Shape::box || shape == Shape::cylinder; }
    bool operator==(const SampleBound&) const = default;
};

/// What restricts the sample, in addition to a `Region`.
struct SampleLimits {
    /// The range of the scanner's padding values, as they were read.
    std::optional<ValueRange> padding;
    /// Whether a step has changed the values since, so that the range no longer finds the padding.
    bool is_padding_changed = false;
    /// It finds the padding where the range does not.
    std::optional<FieldOfView> field_of_view;
    /// Whether a `mask` step has removed voxels, and whether its edge counts as a border.
    bool is_masked = false;
    bool has_masked_border = false;
    std::vector<SampleBound> bounds;

    /// Whether the scanner has padded the scan. `has_padding` also counts the corners that regridding has added.
    [[nodiscard]] bool has_declared_padding() const { return padding || field_of_view; }
    [[nodiscard]] bool has_padding() const;
    /// Whether that padding has been blended into the voxels beside it.
    [[nodiscard]] bool has_blended_rim() const { return field_of_view && field_of_view->rim != Vector3{}; }
    [[nodiscard]] bool has_former_region() const;
    /// Whether the sample's flags hold a border, besides that of the grid and the region.
    [[nodiscard]] bool has_flagged_border() const { return has_masked_border || !bounds.empty(); }

    /// What can be found again from the voxels alone, without the flags that only a pipeline keeps.
    [[nodiscard]] SampleLimits portable() const;
    /// Follows the volume onto a new grid, whose indices `to_former` maps to those of the former one.
    void regrid(const glm::dmat4& to_former);

    bool operator==(const SampleLimits&) const = default;
};

}  // namespace voxwright
