#pragma once

#include "classify/geodesic/cell_grid.hpp"

namespace voxwright {

/// The cost of a change of value that is as large as the mean change between neighbours at the strokes.
inline constexpr int cost_of_usual_change = 32;
/// The most that a step or a path can cost.
inline constexpr int highest_cost = 32767;

/// For each axis, the uint16 cost of the step from each cell to the next.
using StepCosts = std::array<Buffer, 3>;

/// A step costs a little for its length, and otherwise the change of the smoothed value, averaged over the scan and the
/// further volumes. `painted` has cells with strokes, which give each volume's unit of change.
StepCosts step_costs(const Slabs& scan, std::span<const Slabs> further, const CellGrid& cells,
                     std::span<const Index3> painted);

}  // namespace voxwright
