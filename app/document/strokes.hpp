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
    /// The corners of the box around them.
    Index3 first{INT32_MAX, INT32_MAX, INT32_MAX};
    Index3 last{-1, -1, -1};

    void add(const Index3& voxel);
};

/// In the order of painting. Strokes are shared, so a copy for undo or for the worker is cheap.
using Strokes = std::vector<std::shared_ptr<const Stroke>>;

/// The class that each voxel was painted last, leaving out what was erased.
Painted flatten(const Strokes& strokes, const Index3& size);
/// The same, with what was erased as class 0.
Painted flatten_with_erased(const Strokes& strokes, const Index3& size);
/// One stroke for each class.
Strokes as_strokes(const Painted& painted, const Index3& size);

/// The classes in one slice, with the `across` axis fastest. Empty if there are no strokes at all.
std::vector<std::uint8_t> strokes_in_slice(const Strokes& strokes, const Index3& size, const SliceAxes& axes,
                                           std::int64_t slice);

/// Sweeps a disc or a ball, with no gaps however fast it moves.
class Brush {
public:
    /// `radius` is in the grid's unit. A disc lies across the axis `through`; with none, it is a ball.
    Brush(const Grid& grid, std::optional<int> through, double radius, std::uint8_t label);

    /// `index` is fractional. A disc that moves to another slice begins afresh there.
    void move_to(const Vector3& index);
    /// The next move begins afresh.
    void lift() { last_.reset(); }
    /// Paints just the voxel at a place.
    void dot_at(const Vector3& index);
    [[nodiscard]] std::shared_ptr<const Stroke> stroke() const { return stroke_; }

private:
    [[nodiscard]] Box box_around(const Vector3& from, const Vector3& to) const;
    void cover(const Index3& voxel);

    Grid grid_;
    std::optional<int> through_;
    double radius_;
    std::optional<Vector3> last_;
    std::unordered_set<std::int64_t> covered_;
    std::shared_ptr<Stroke> stroke_;
};

}  // namespace voxwright
