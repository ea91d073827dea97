#pragma once

#include <unordered_set>

#include "app/engine/project/strokes.hpp"

namespace voxwright {

/// Sweeps a disc or a ball, with no gaps however fast it moves.
class Brush {
public:
    /// `radius` is in the grid's unit. A disc lies in planes with this `SlicePlane::normal`; with none, it is a ball.
    Brush(const Grid& grid, const std::optional<Vector3>& normal, double radius, std::uint8_t label);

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
    [[nodiscard]] bool is_ball() const { return normal_ == Vector3{}; }

    Grid grid_;
    /// 0 for a ball.
    Vector3 normal_;
    double radius_;
    std::optional<Vector3> last_;
    std::unordered_set<std::int64_t> covered_;
    std::shared_ptr<Stroke> stroke_;
};

}  // namespace voxwright
