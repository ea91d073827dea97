#include "filters/editing/neck_cut.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/gather.hpp"
#include "core/disjoint_sets.hpp"
#include "filters/measure/moments.hpp"
#include "filters/segmentation/basins.hpp"
#include "filters/segmentation/distance_map.hpp"

namespace voxwright {

namespace {

void lower_dark_voxels(Device& device, const Area& piece, const Block& values, const Block& heights) {
    const Slabs mask = as_volume(device, piece.block());
    const Slabs own = as_volume(device, part_of(device, values, piece.box()));
    const ValueStatistics found =
        statistics_of(moments_of_labels(mask, &own, LabelIndex(mask, false)).front(), values.type);
    if (std::isnan(found.sd) || found.sd == 0) return;
    area_kernels(device, values.type)
        .launch("lower_dark", heights.size(),
                {heights.buffer, heights.shape(), values.buffer, values.shape(), start_within(values, piece.box()),
                 static_cast<float>(found.mean), static_cast<float>(2 * found.sd)});
}

}  // namespace

std::optional<Area> cut_at_neck(Device& device, const Area& piece, const Vector3& spacing, const Block* values,
                                const std::array<Index3, 2>& seeds) {
    const Block heights = allocate_block(device, VoxelType::float32, piece.box());
    const Slabs relief = as_volume(device, heights, spacing);
    map_distances(as_volume(device, piece.block(), spacing), relief);
    if (values != nullptr) lower_dark_voxels(device, piece, *values, heights);

    const Block numbers = allocate_block(device, VoxelType::uint32, piece.box());
    const Slabs cells = as_volume(device, numbers, spacing);
    std::vector<Basin> basins = find_basins(relief, cells);
    const std::vector<double> seeded = gather(device, numbers, seeds);
    const auto first = static_cast<std::uint32_t>(seeded.front()) - first_basin;
    const auto second = static_cast<std::uint32_t>(seeded.back()) - first_basin;
    if (first == second) return std::nullopt;

    // A maximum spanning forest with one tree for each seed.
    DisjointSets<std::uint32_t> sets(basins.size());
    for (const Saddle& saddle : find_saddles(relief, cells, INFINITY, basins)) {
        const std::array roots{sets.root_of(saddle.a), sets.root_of(saddle.b)};
        if (!std::ranges::is_permutation(roots, std::array{sets.root_of(first), sets.root_of(second)}))
            sets.join(roots[0], roots[1]);
    }
    std::vector<std::uint32_t> sides(first_basin + basins.size());
    for (std::uint32_t basin = 0; basin < basins.size(); ++basin)
        sides[first_basin + basin] = sets.root_of(basin) == sets.root_of(second) ? 1 : 0;
    Area side(device, piece.box());
    look_up_labels(device, numbers, sides, side.block());
    return side;
}

}  // namespace voxwright
