#pragma once

#include "classify/geodesic/cell_grid.hpp"
#include "filters/painting/painted.hpp"

namespace voxwright {

/// The geodesic distance of each cell from the strokes of each class: the cost of the cheapest path, as `step_costs`
/// prices it, among those that four rounds of sweeps along x, y and z find.
struct StrokeDistances {
    /// A distance d, in usual changes, is stored as this many times ln(1 + d / 2). So it matters most near the strokes.
    static constexpr float per_logarithm = 40;

    CellGrid cells;
    /// The cells of each class in turn, in padded rows. They are on the host, since they outlast the work of a step.
    std::vector<std::uint8_t> logarithms;
    /// The share of painted voxels that are nearer to another class when their own cube of strokes is left out, as the
    /// mean over the classes. It is 1 if the strokes are too short to tell.
    double left_out_error = 1;

    /// Every rank gets all of it. `most_cells` is lowered for many classes.
    static StrokeDistances of(const Slabs& scan, std::span<const Slabs> further, const Painted& painted,
                              std::span<const std::uint8_t> labels, std::int64_t most_cells = CellGrid::most_cells);

    /// Subtracts `weight` times the natural logarithms from `scores`, which holds a float32 block of `box` for each
    /// class.
    void subtract_from(Device& device, const Buffer& scores, const Box& box, float weight) const;
};

using SharedDistances = std::shared_ptr<const StrokeDistances>;

}  // namespace voxwright
