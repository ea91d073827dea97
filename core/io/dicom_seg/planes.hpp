#pragma once

// Frames and contours lie in parallel planes, of which empty ones are left out. These functions work out how thick each
// plane is. A height is a position along the planes' normal.

#include <span>
#include <vector>

#include "core/grid.hpp"

namespace voxwright::seg {

/// The heights that a plane stands for: from `low` up to, but not including, `high`.
struct Extent {
    double low = 0;
    double high = 0;
};

/// The distinct heights in rising order. Those within `tolerance` of each other count as one.
std::vector<double> distinct_heights(std::vector<double> heights, double tolerance);
/// The index of the plane that is nearest to `height`. `planes` must not be empty.
std::size_t nearest_plane(std::span<const double> planes, double height);

std::vector<double> gaps_between(std::span<const double> planes);
/// Whether a gap equals `step`, apart from the rounding of positions.
bool is_about(double gap, double step);
/// Whether every gap is a whole multiple of `step`.
bool are_multiples(std::span<const double> gaps, double step);
/// Whether the least gap occurs more than once, which suggests that it is the distance of neighbouring slices.
bool least_gap_repeats(std::span<const double> gaps);

/// Two planes meet halfway if they are neighbouring slices: if their gap is at most `reach` times the thickness there.
/// That is `usual`, or the gap of a stretch of evenly spaced planes, since a scan may have thin and thick slices.
std::vector<Extent> extents_of(std::span<const double> planes, double usual, double reach = 1.5);

/// The unit normal of a grid's slices, and their distance along it.
Vector3 slice_normal(const Grid& grid);
double slice_distance(const Grid& grid);
/// Whether each plane is one of the grid's slices, or would be if the grid went on.
bool lie_on_slices(std::span<const double> planes, const Vector3& normal, const Grid& grid);

}  // namespace voxwright::seg
