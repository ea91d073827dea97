#include "filters/segmentation/basins.hpp"

#include <algorithm>
#include <bit>

#include "core/pipeline/exchanges.hpp"
#include "filters/segmentation/label_index.hpp"
#include "filters/segmentation/label_rows.hpp"

namespace voxwright {

namespace {

/// The `Basin` of basin.cl.
struct DeviceBasin {
    float height;
    std::uint32_t peak, first;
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

Program split_program(std::int64_t lanes) {
    return Program{{"segmentation/bits.cl", "common/pair_table.cl", "common/shifts.cl", "segmentation/basin.cl",
                    "segmentation/split.cl"}}
        .define("LANES", lanes);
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

std::vector<Saddle> in_falling_order(const std::vector<PairTable::Entry>& entries, const std::vector<Basin>& basins) {
    struct Ranked {
        std::uint32_t depth_bits;
        std::int64_t first_peak, second_peak;
        std::uint32_t a, b;
        auto operator<=>(const Ranked&) const = default;
    };
    // Basins are numbered in arbitrary order, so ties are broken by the positions of their peaks.
    std::vector<Ranked> ranked;
    for (const PairTable::Entry& entry : entries) {
        const std::uint32_t a = entry.first - first_basin;
        const std::uint32_t b = entry.second - first_basin;
        ranked.push_back(
            {~entry.value, std::min(basins[a].peak, basins[b].peak), std::max(basins[a].peak, basins[b].peak), a, b});
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<Saddle> saddles(ranked.size());
    std::ranges::transform(ranked, saddles.begin(), [](const Ranked& own) {
        return Saddle{std::bit_cast<float>(~own.depth_bits), own.a, own.b};
    });
    return saddles;
}

}  // namespace

BlockBasins basins_of_block(const Slabs& relief, const Block& heights, const Slices& owned, float rim,
                            const Block& cells) {
    Device& device = relief.device();
    const std::int64_t lanes = lanes_for(device, cells.type);
    const std::int64_t vectors = cells.padded_voxels() / lanes;
    const Buffer counter = device.allocate_cleared(4);
    device.launch_each(split_program(lanes), "ascend", vectors,
                       {heights.buffer, cells.shape(), vectors, cells.place_of(owned),
                        nearness_of_neighbours(relief.header.grid.spacing), rim, cells.place_of({0, relief.size()[2]}),
                        cells.buffer, counter});
    const std::int64_t count = device.download<std::uint32_t>(counter, 1).front();
    BlockBasins basins{device.allocate(count * std::int64_t{sizeof(DeviceBasin)}), count};
    device.launch_each(split_program(lanes), "note_peaks", vectors,
                       {heights.buffer, vectors, cells.buffer, basins.table});
    device.launch_each(split_program(lanes), "climb", cells.padded_voxels(),
                       {cells.shape(), cells.padded_voxels(), cells.buffer});
    return basins;
}

PairTable saddles_of_block(Device& device, const Block& heights, const Block& cells, float depth,
                           const BlockBasins& basins) {
    const std::int64_t lanes = lanes_for(device, cells.type);
    const std::int64_t vectors = cells.padded_voxels() / lanes;
    return PairTable::fill(device, 3 * basins.count, [&](const PairTable& table) {
        device.launch_each(
            split_program(lanes), "find_saddles", vectors,
            {heights.buffer, cells.buffer, cells.shape(), vectors, depth, basins.table, table.buffer, table.mask});
    });
}

// A path that leaves a slab ends there in a false peak, which merging later joins to
// the rest.
std::vector<Basin> find_basins(const Slabs& distances, const Slabs& cells, float rim) {
    Device& device = distances.device();
    LabelMerge merge(distances.ranks());
    std::vector<std::vector<std::pair<std::size_t, Basin>>> true_peaks;
    distances.transform(cells, {1, 1}, [&](const Slab& slab, const Block& heights, const Block& own) {
        const auto [found, count] = basins_of_block(distances, heights, slab, rim, own);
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

std::vector<Saddle> find_saddles(const Slabs& distances, const Slabs& cells, float depth, std::vector<Basin>& basins) {
    Device& device = distances.device();
    std::vector<PairTable::Entry> saddles;
    cells.visit_with(distances, {.before = 1}, [&](const Slab&, const Block& own, const Block& heights) {
        const LabelRows rows(cells, own, first_basin, first_basin + std::ssize(basins));
        std::vector<DeviceBasin> seen(rows.count() - first_basin);
        const auto basin_at = [&](std::size_t row) -> Basin& {
            return basins[rows.label_at(first_basin + row) - first_basin];
        };
        for (std::size_t row = 0; row < seen.size(); ++row) seen[row] = {basin_at(row).height, 0, UINT32_MAX};
        const BlockBasins held{device.upload(seen), std::ssize(seen)};
        const PairTable found = saddles_of_block(device, heights, rows.block(), depth, held);
        rows.append_pairs(found.download(device), saddles);
        seen = device.download<DeviceBasin>(held.table, held.count);
        for (std::size_t row = 0; row < seen.size(); ++row) {
            if (seen[row].first != UINT32_MAX)
                basin_at(row).first = std::min(basin_at(row).first, offset_of_block(own) + seen[row].first);
        }
    });
    basins = cells.ranks().reduce(
        std::move(basins), [](Basin& total, const Basin& part) { total.first = std::min(total.first, part.first); });
    return in_falling_order(cells.ranks().share(std::move(saddles)), basins);
}

}  // namespace voxwright
