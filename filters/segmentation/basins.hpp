#pragma once

#include "core/compute/pair_table.hpp"
#include "core/compute/slabs.hpp"

namespace voxwright {

// Watershed basins of a float32 relief that is 0 in the background, by steepest ascent. See split.cl for the method.

/// A cell holds 0, or the index of its basin plus this.
inline constexpr std::uint32_t first_basin = 64;

/// `peak` and `first` are offsets of voxels in the whole grid, with padded rows.
struct Basin {
    float height = 0;
    std::int64_t peak = 0;
    std::int64_t first = INT64_MAX;
};

/// The highest pass between two basins.
struct Saddle {
    float height = 0;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
};

/// The basins of one block, as a table of the `Basin` of basin.cl.
struct BlockBasins {
    Buffer table;
    std::int64_t count = 0;
};

/// Assigns each cell of a block of the relief to its basin. Only voxels of the `owned` slices ascend. At the border,
/// cells up to the height `rim` prefer a basin that reaches it.
BlockBasins basins_of_block(const Slabs& relief, const Block& heights, const Slices& owned, float rim,
                            const Block& cells);
/// The saddles that `find_saddles` describes, on the device. It also finds the first voxel of each basin.
PairTable saddles_of_block(Device& device, const Block& heights, const Block& cells, float depth,
                           const BlockBasins& basins);

/// Assigns each cell of a volume to its basin.
std::vector<Basin> find_basins(const Slabs& distances, const Slabs& cells, float rim = 0);

/// Those that lie less than `depth` below one of their peaks, from the highest down. A pair of basins may appear once
/// for each slab. It also finds the first voxel of each basin.
std::vector<Saddle> find_saddles(const Slabs& distances, const Slabs& cells, float depth, std::vector<Basin>& basins);

}  // namespace voxwright
