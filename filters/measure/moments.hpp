#pragma once

#include "filters/segmentation/label_index.hpp"

namespace voxwright {

/// The sums that moments.cl computes for one label. Coordinates are voxel indices.
template <typename Count>
struct MomentsOf {
    std::array<std::uint64_t, 3> coordinates;
    std::array<std::uint64_t, 3> squares;
    std::uint64_t xy, xz, yz;
    /// Sums of the quantised values. The sum of squares is the first part plus 2²⁴ times the second.
    std::uint64_t steps, squared_steps_low, squared_steps_high;
    /// How many voxels have a neighbour of their label, for the first 13 of the 3 × 3 × 3 neighbours.
    std::array<Count, 13> pairs;
    Count voxels, finite_values, border_pieces;
    /// Minima are kept as the maxima of their complements.
    std::array<std::uint32_t, 3> first_complement, last;
    std::uint32_t lowest_key_complement, highest_key;
};

/// The counts of a slab fit 32 bits, and those of a volume are exact in a double.
using Moments = MomentsOf<double>;

/// Of the finite values within a label. All are NaN if there are none.
struct ValueStatistics {
    double mean, sd, min, max;
};

/// The moments of each label of the index. `values` may be null.
std::vector<Moments> moments_of_labels(const Slabs& labels, const Slabs* values, const LabelIndex& label_index);

/// Kernels turn values into unsigned keys that have the same order.
double value_of_key(std::uint32_t key, VoxelType type);

ValueStatistics statistics_of(const Moments& moments, VoxelType values);

}  // namespace voxwright
