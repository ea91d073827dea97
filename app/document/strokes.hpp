#pragma once

#include <memory>
#include <unordered_set>

#include "classify/painted.hpp"
#include "render/slice_frame.hpp"

namespace voxwright {

/// What one press of the brush covered, on the original grid. The eraser paints class 0.
struct Stroke {
    std::uint8_t label = 0;
    std::vector<std::array<std::int32_t, 3>> voxels;
};

/// In the order of painting. Strokes are shared, so a copy for undo or for the worker is cheap.
using Strokes = std::vector<std::shared_ptr<const Stroke>>;

/// The class that each voxel was painted last, leaving out what was erased.
Painted flatten(const Strokes& strokes, const Index3& size);

/// The classes in one slice, with the `across` axis fastest. Empty if there are no strokes at all.
std::vector<std::uint8_t> strokes_in_slice(const Strokes& strokes, const Index3& size, const SliceAxes& axes,
                                           std::int64_t slice);

/// Sweeps a disc over slices, with no gaps however fast it moves.
class Brush {
public:
    /// `radius` is in the grid's unit.
    Brush(const Grid& grid, const SliceAxes& axes, double radius, std::uint8_t label);

    /// `index` is fractional. A move to another slice begins afresh there.
    void move_to(const Vector3& index);
    [[nodiscard]] std::shared_ptr<const Stroke> stroke() const { return stroke_; }

private:
    void cover(const Index3& voxel);

    Grid grid_;
    SliceAxes axes_;
    double radius_;
    std::optional<Vector3> last_;
    std::unordered_set<std::int64_t> covered_;
    std::shared_ptr<Stroke> stroke_;
};

}  // namespace voxwright
