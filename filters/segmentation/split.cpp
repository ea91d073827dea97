#include <algorithm>
#include <bit>
#include <numeric>

#include "core/disjoint_sets.hpp"
#include "core/error.hpp"
#include "core/pipeline/exchanges.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/distance_map.hpp"
#include "filters/segmentation/label_index.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

namespace {

// These mirror split.cl.
constexpr std::uint32_t first_basin = 32;

struct DeviceBasin {
    float height;
    std::uint32_t peak, first;
};

/// `peak` and `first` are offsets of voxels in the whole grid, with padded rows.
struct Basin {
    float height = 0;
    std::int64_t peak = 0;
    std::int64_t first = INT64_MAX;
};

/// The reciprocal of the distance to each neighbour.
std::array<float, 27> nearness_of_neighbours(const Vector3& spacing) {
    std::array<float, 27> nearness{};
    for (std::int64_t way = 0; way < 27; ++way) {
        const Vector3 step = centre_of(voxel_at(way, {3, 3, 3})) - 1.0;
        const double length = glm::length(step * spacing);
        nearness.at(way) = length > 0 ? static_cast<float>(1 / length) : 0;
    }
    return nearness;
}

/// Merges watershed basins, from the highest saddle down. Returns the label of each cell, and the number of labels.
std::pair<std::vector<std::uint32_t>, std::uint32_t> merge_basins(std::vector<Basin> basins,
                                                                  const std::vector<PairTable::Entry>& entries,
                                                                  float depth) {
    struct Saddle {
        std::uint32_t depth_bits;
        std::int64_t first_peak, second_peak;
        std::uint32_t a, b;
        auto operator<=>(const Saddle&) const = default;
    };
    // Basins are numbered in arbitrary order, so ties are broken by the positions of their peaks.
    std::vector<Saddle> saddles;
    for (const PairTable::Entry& entry : entries) {
        const std::uint32_t a = entry.first - first_basin;
        const std::uint32_t b = entry.second - first_basin;
        saddles.push_back(
            {~entry.value, std::min(basins[a].peak, basins[b].peak), std::max(basins[a].peak, basins[b].peak), a, b});
    }
    std::sort(saddles.begin(), saddles.end());

    DisjointSets<std::uint32_t> sets(basins.size());
    for (const Saddle& saddle : saddles) {
        std::uint32_t lower = sets.root_of(saddle.a);
        std::uint32_t higher = sets.root_of(saddle.b);
        if (basins[lower].height > basins[higher].height) std::swap(lower, higher);
        const auto height = std::bit_cast<float>(~saddle.depth_bits);
        if (basins[lower].height != height && basins[lower].height - height >= depth) continue;
        sets.join(lower, higher);
        basins[higher].first = std::min(basins[higher].first, basins[lower].first);
    }

    std::vector<std::uint32_t> roots;
    for (std::uint32_t basin = 0; basin < basins.size(); ++basin) {
        if (sets.root_of(basin) == basin) roots.push_back(basin);
    }
    std::ranges::sort(roots, {}, [&](std::uint32_t root) { return basins[root].first; });
    std::vector<std::uint32_t> labels(first_basin + basins.size());
    for (std::uint32_t i = 0; i < roots.size(); ++i) labels[first_basin + roots[i]] = i + 1;
    for (std::uint32_t basin = 0; basin < basins.size(); ++basin)
        labels[first_basin + basin] = labels[first_basin + sets.root_of(basin)];
    return {labels, roots.size()};
}

std::int64_t offset_of_block(const Block& block) {
    return block.box.origin[2] * block.size()[1] * block.pitch();
}

/// The basins that the cells of two slices hold, counted from 1.
std::vector<std::uint32_t> basins_around(Device& device, const Block& cells, std::int64_t second_slice) {
    if (second_slice == cells.slices().first || second_slice == cells.slices().end()) return {};
    std::vector<std::uint32_t> basins = download_slices(device, cells, {second_slice - 1, 2});
    for (std::uint32_t& cell : basins) cell -= cell != 0 ? first_basin - 1 : 0;
    return basins;
}

/// Assigns each cell to its basin. A path that leaves a slab ends there in a false peak, which merging later joins to
/// the rest.
std::vector<Basin> find_basins(const Slabs& distances, const Slabs& cells) {
    Device& device = distances.device();
    LabelMerge merge(distances.ranks());
    std::vector<std::vector<std::pair<std::size_t, Basin>>> true_peaks;
    distances.transform(cells, {1, 1}, [&](const Slab& slab, const Block& heights, const Block& own) {
        const Program program = program_over_labels(own, "segmentation/split.cl");
        const Buffer counter = device.allocate_cleared(4);
        launch_over_labels(device, program, "ascend", own,
                           {heights.buffer, own.shape(), own.place_of(slab),
                            nearness_of_neighbours(distances.header.grid.spacing), own.buffer, counter});
        const std::int64_t count = device.download<std::uint32_t>(counter, 1).front();
        const Buffer found = device.allocate(count * std::int64_t{sizeof(DeviceBasin)});
        device.launch_each(program, "climb", own.padded_voxels(),
                           {heights.buffer, own.shape(), own.padded_voxels(), own.buffer, found});
        merge.add(count, basins_around(device, own, slab.first), basins_around(device, own, slab.end()));
        auto& peaks = true_peaks.emplace_back();
        for (std::size_t label = 1; const DeviceBasin& basin : device.download<DeviceBasin>(found, count)) {
            const std::int64_t peak = offset_of_block(own) + basin.peak;
            const std::int64_t z = peak / (own.size()[1] * own.pitch());
            if (z >= slab.first && z < slab.end()) peaks.emplace_back(label, Basin{basin.height, peak});
            ++label;
        }
    });
    merge.finish();
    std::vector<Basin> basins(merge.count());
    for (std::size_t slab = 0; slab < true_peaks.size(); ++slab) {
        const std::vector<std::uint32_t> numbers = merge.numbers(slab);
        for (const auto& [label, basin] : true_peaks[slab]) basins[numbers[label] - 1] = basin;
    }
    if (cells.is_whole()) return basins;
    cells.transform(cells, {}, [&](const Slab& slab, const Block& own, const Block& renumbered) {
        std::vector<std::uint32_t> numbers = merge.numbers(slab.index);
        for (std::uint32_t& number : numbers) number += number != 0 ? first_basin - 1 : 0;
        numbers.insert(numbers.begin(), first_basin - 1, 0);
        look_up_labels(device, own, numbers, renumbered);
    });
    return cells.ranks().reduce(
        std::move(basins), [](Basin& total, const Basin& part) { total = part.height > total.height ? part : total; });
}

/// Also finds the first voxel of each basin. A pair of basins may appear once for each slab.
std::vector<PairTable::Entry> find_saddles(const Slabs& distances, const Slabs& cells, float depth,
                                           std::vector<Basin>& basins) {
    Device& device = distances.device();
    const std::int64_t count = std::ssize(basins);
    std::vector<DeviceBasin> unseen(count);
    std::ranges::transform(basins, unseen.begin(), [](const Basin& basin) {
        return DeviceBasin{basin.height, 0, UINT32_MAX};
    });
    std::vector<PairTable::Entry> saddles;
    cells.visit_with(distances, {.before = 1}, [&](const Slab& slab, const Block& own, const Block& heights) {
        const Buffer seen = device.upload(unseen);
        const PairTable found =
            PairTable::gather(device, 4 * count * slab.count / cells.size()[2], [&](const PairTable& table) {
                launch_over_labels(device, program_over_labels(own, "segmentation/split.cl"), "find_saddles", own,
                                   {heights.buffer, own.buffer, own.shape(), depth, seen, table.buffer, table.mask});
            });
        std::ranges::copy_if(found.entries, std::back_inserter(saddles),
                             [](const PairTable::Entry& entry) { return entry.first != 0; });
        for (auto basin = basins.begin(); const DeviceBasin& here : device.download<DeviceBasin>(seen, count)) {
            if (here.first != UINT32_MAX) basin->first = std::min(basin->first, offset_of_block(own) + here.first);
            ++basin;
        }
    });
    basins = cells.ranks().reduce(
        std::move(basins), [](Basin& total, const Basin& part) { total.first = std::min(total.first, part.first); });
    return cells.ranks().share(std::move(saddles));
}

/// Distance-transform watershed. split.cl finds the basins and their saddles, and only that graph is downloaded to be
/// merged.
void split_particles(Sweep& sweep, float depth) {
    const Slabs distances = sweep.input.make(VoxelType::float32);
    {
        const Device::Watch watch(sweep.device, sweep.device.progress().part(0, 0.4));
        map_distances(sweep.input, distances);
    }
    std::vector<Basin> basins = find_basins(distances, sweep.output);
    sweep.device.progress().advance(0.7);
    const std::vector<PairTable::Entry> saddles = find_saddles(distances, sweep.output, depth, basins);
    const auto [labels, particles] = merge_basins(std::move(basins), saddles, depth);
    look_up_labels(sweep.output, labels, sweep.output);
    sweep.findings["particles"] = {1.0 * particles};
}

std::int64_t split_scratch_bytes(const Device& device, const Index3& size) {
    return block_bytes(VoxelType::float32, size) + distance_scratch_bytes(device, size) +
           LabelIndex::scratch_bytes(size);
}

Plan plan_split(const Invocation& given, const Header& input) {
    const Vector3& spacing = input.grid.spacing;
    const Vector3 voxels = given.voxels("depth", input.grid);
    // For anisotropic voxels, the length of a voxel is the side of a cube with the same volume.
    const double depth = std::cbrt(voxels[0] * spacing[0] * voxels[1] * spacing[1] * voxels[2] * spacing[2]);
    if (!given.find<Length>("depth")->is_uniform()) throw UsageError("depth must be one length, not one for each axis");
    return {.output = as_labels(input),
            .in_place = true,
            .keeps_fraction = true,
            .scratch_bytes = split_scratch_bytes,
            // The tolerance keeps a peak of exactly this height, however the distances are rounded.
            .sweep = [least = static_cast<float>(depth * (1 - 1e-4))](Sweep& sweep) { split_particles(sweep, least); },
            .resources = {.overlap = 1,
                          .passes = 6,
                          .bytes_per_voxel = 12,
                          .slab_bytes_per_voxel = distance_slab_bytes,
                          .cuts_rows = true},
            .stays_in_region = true,
            .expects_mask = true};
}

}  // namespace

extern const Step split_step{
    .name = "split",
    .title = "Split particles",
    .group = "Segmentation",
    .summary = "Distance-transform watershed: label particles, and separate those that touch at their necks",
    .on_masks = {Effect::gives_labels},
    .on_labels = {Effect::gives_labels, "All labels are treated as one mask, and are renumbered"},
    .parameters =
        {{"depth",
          "How much farther from the background a particle's centre must be than its neck, for it to be split off",
          LengthType{.largest = 1000, .usual = 8, .notch = 0.1}}},
    .plan = plan_split,
};

}  // namespace voxwright
