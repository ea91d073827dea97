#include <algorithm>
#include <bit>
#include <numeric>
#include "core/error.hpp"
#include "filters/segmentation/census.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/distance_map.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

// These mirror split.cl.
constexpr std::uint32_t first_basin = 32;

struct Basin {
    float height;
    std::uint32_t peak, first;
};

/// One over the distance to each neighbour.
std::array<float, 27> nearness_of_neighbours(const Vector3& spacing) {
    std::array<float, 27> nearness{};
    for (std::int64_t way = 0; way < 27; ++way) {
        const Vector3 step = difference(centre_of(voxel_at(way, {3, 3, 3})), {1, 1, 1});
        const double length = length_of({step[0] * spacing[0], step[1] * spacing[1], step[2] * spacing[2]});
        nearness.at(way) = length > 0 ? static_cast<float>(1 / length) : 0;
    }
    return nearness;
}

/// Floods from the highest saddle down. Gives the label of each cell, and the number of labels.
std::pair<std::vector<std::uint32_t>, std::uint32_t> merge_basins(std::vector<Basin> basins,
                                                                  const std::vector<PairTable::Entry>& entries,
                                                                  float depth) {
    struct Saddle {
        std::uint32_t depth_bits, first_peak, second_peak, a, b;
        auto operator<=>(const Saddle&) const = default;
    };
    // Basins are numbered as they come, so ties are settled by where their peaks lie.
    std::vector<Saddle> saddles;
    for (const PairTable::Entry& entry : entries) {
        if (entry.first == 0) continue;
        const std::uint32_t a = entry.first - first_basin;
        const std::uint32_t b = entry.second - first_basin;
        saddles.push_back(
            {~entry.value, std::min(basins[a].peak, basins[b].peak), std::max(basins[a].peak, basins[b].peak), a, b});
    }
    std::sort(saddles.begin(), saddles.end());

    std::vector<std::uint32_t> parents(basins.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root_of = [&](std::uint32_t basin) {
        while (parents[basin] != basin) basin = parents[basin] = parents[parents[basin]];
        return basin;
    };
    for (const Saddle& saddle : saddles) {
        std::uint32_t lower = root_of(saddle.a);
        std::uint32_t higher = root_of(saddle.b);
        if (basins[lower].height > basins[higher].height) std::swap(lower, higher);
        const auto height = std::bit_cast<float>(~saddle.depth_bits);
        if (basins[lower].height != height && basins[lower].height - height >= depth) continue;
        parents[lower] = higher;
        basins[higher].first = std::min(basins[higher].first, basins[lower].first);
    }

    std::vector<std::uint32_t> roots;
    for (std::uint32_t basin = 0; basin < basins.size(); ++basin) {
        if (parents[basin] == basin) roots.push_back(basin);
    }
    std::ranges::sort(roots, {}, [&](std::uint32_t root) { return basins[root].first; });
    std::vector<std::uint32_t> labels(first_basin + basins.size());
    for (std::uint32_t i = 0; i < roots.size(); ++i) labels[first_basin + roots[i]] = i + 1;
    for (std::uint32_t basin = 0; basin < basins.size(); ++basin)
        labels[first_basin + basin] = labels[first_basin + root_of(basin)];
    return {labels, roots.size()};
}

/// split.cl finds the basins and their saddles. Only that graph comes to the host, to be merged.
void split_particles(Run& run, const Vector3& spacing, float depth) {
    Device& device = run.device;
    const Block distances = allocate_block(device, VoxelType::float32, run.input.box);
    {
        const Device::Watch watch(device, device.progress().part(0, 0.4));
        map_distances(device, run.input, spacing, distances);
    }
    const Block& cells = run.output;
    const Program program = program_over_labels(cells, "split.cl");
    const Buffer counter = device.allocate_cleared(4);
    launch_over_labels(device, program, "ascend", cells,
                       {distances.buffer, cells.shape(), nearness_of_neighbours(spacing), cells.buffer, counter});
    const std::int64_t count = device.download<std::uint32_t>(counter, 1).front();
    const Buffer basins = device.allocate(count * std::int64_t{sizeof(Basin)});
    device.launch_each(program, "climb", cells.padded_voxels(),
                       {distances.buffer, cells.shape(), cells.padded_voxels(), cells.buffer, basins});
    device.progress().advance(0.7);
    const PairTable saddles = PairTable::gather(device, 4 * count, [&](const PairTable& table) {
        launch_over_labels(device, program, "survey", cells,
                           {distances.buffer, cells.buffer, cells.shape(), depth, basins, table.buffer, table.mask});
    });
    const auto [labels, particles] = merge_basins(device.download<Basin>(basins, count), saddles.entries, depth);
    look_up_labels(device, cells, labels, cells);
    run.findings["particles"] = {1.0 * particles};
}

std::int64_t scratch_bytes(const Device& device, const Index3& size) {
    return block_bytes(VoxelType::float32, size) + distance_scratch_bytes(device, size) + Census::scratch_bytes(size);
}

Plan plan_split(const Invocation& given, const Header& input) {
    check_countable(input.grid.size);
    const Vector3& spacing = input.grid.spacing;
    const Vector3 voxels = given.voxels("depth", input.grid);
    // Where voxels are no cubes, a voxel's length is the side of a cube of its volume.
    const double depth = std::cbrt(voxels[0] * spacing[0] * voxels[1] * spacing[1] * voxels[2] * spacing[2]);
    if (!given.find<Length>("depth")->is_uniform()) throw UsageError("depth is one length, not one for each axis");
    return {.output = as_labels(input),
            .in_place = true,
            .keeps_fraction = true,
            .scratch_bytes = scratch_bytes,
            // A peak that stands exactly so high stays, however the distances are rounded.
            .run = [spacing, least = static_cast<float>(depth * (1 - 1e-4))](Run& run) {
                split_particles(run, spacing, least);
            }};
}

}  // namespace

extern const Step split_step{
    .name = "split",
    .title = "Split particles",
    .group = "Segmentation",
    .summary = "Label particles, and part those that touch at their necks",
    .parameters = {{"depth",
                    "How far the middle of a particle must stand above its neck, in distance from the background",
                    LengthType{.largest = 1000, .usual = 8, .notch = 0.1}}},
    .plan = plan_split,
};

}  // namespace voxwright
