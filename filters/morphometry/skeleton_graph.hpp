#pragma once

#include <span>
#include <vector>

#include "core/grid.hpp"

namespace voxwright {

/// A curve between two ends or junctions, or a closed loop. Lengths and positions are in patient space.
struct Branch {
    double length = 0;
    double mean_diameter = 0;
    /// How many of its two ends meet no junction.
    int free_ends = 0;
    Vector3 start{};
    Vector3 end{};
};

struct SkeletonGraph {
    std::vector<Branch> branches;
    /// Neighbouring voxels that each have more than two neighbours are one junction.
    std::int64_t junctions = 0;
};

/// The voxels are in storage order, and each has a diameter.
SkeletonGraph graph_of_skeleton(std::span<const Index3> voxels, std::span<const double> diameters, const Grid& grid);

}  // namespace voxwright
