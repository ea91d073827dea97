#pragma once

#include "core/compute/block.hpp"
#include "core/compute/pair_table.hpp"

namespace voxwright {

/// What tally.cl sums for one label. Coordinates are indices.
struct Tally {
    std::array<std::uint64_t, 3> coordinates;
    std::array<std::uint64_t, 3> squares;
    std::uint64_t xy, xz, yz;
    /// Of the values, in steps. The sum of squares is the first part plus 2²⁴ times the second.
    std::uint64_t steps, squared_steps_low, squared_steps_high;
    /// How many voxels have a neighbour of their label, for the first 13 of the 3 × 3 × 3 neighbours.
    std::array<std::uint32_t, 13> pairs;
    std::uint32_t voxels, finite_values, border_pieces;
    /// Minima are kept as the maxima of their complements.
    std::array<std::uint32_t, 3> first_complement, last;
    std::uint32_t lowest_key_complement, highest_key;
};

/// Of the finite values within a label. All are NaN if there are none.
struct ValueStatistics {
    double mean, sd, min, max;
};

/// Sums over the voxels of each of `count` labels, whose indices `rows` gives. `values` may be null.
std::vector<Tally> tally_labels(Device& device, const DeviceVolume& labels, const Block* values, const PairTable& rows,
                                std::int64_t count);

ValueStatistics statistics_of(const Tally& tally, VoxelType values);

}  // namespace voxwright
