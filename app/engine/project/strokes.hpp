#pragma once

#include <memory>

#include "filters/painting/painted.hpp"
#include "render/slice_frame.hpp"

namespace voxwright {

/// What one press of the brush covered, on the original grid. The eraser paints class 0.
struct Stroke {
    std::uint8_t label = 0;
    std::vector<std::array<std::int32_t, 3>> voxels;
    /// The corners of the box around them.
    Index3 first{INT32_MAX, INT32_MAX, INT32_MAX};
    Index3 last{-1, -1, -1};

    void add(const Index3& voxel);
};

/// In the order of painting. Strokes are shared, so a copy for undo or for the worker is cheap.
using Strokes = std::vector<std::shared_ptr<const Stroke>>;

/// The class that each voxel was painted last, leaving out what was erased.
Painted flatten(const Strokes& strokes, const Index3& size);

/// One stroke for each class.
Strokes as_strokes(const Painted& painted, const Index3& size);

/// The classes of the voxels that a plane passes through, as `SliceExtras` takes them. Empty if there are no strokes.
std::vector<std::uint8_t> strokes_in_slice(const Strokes& strokes, const Index3& size, const SliceAxes& axes,
                                           const SlicePlane& plane);

}  // namespace voxwright
