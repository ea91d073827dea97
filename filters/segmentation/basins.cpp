#include "filters/segmentation/basins.hpp"

#include <algorithm>
#include <bit>

#include "core/pipeline/exchanges.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

namespace {

/// The `Basin` of split.cl.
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

Program split_program(const Block& cells, bool has_rim) {
    return program_over_labels(cells, "segmentation/split.cl").define("HAS_RIM", has_rim ? 1 : 0);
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

// A path that leaves a slab ends there in a false peak, which merging later joins to
// the rest.
std::vector<Basin> find_basins(const Slabs& distances, const Slabs& cells, float rim) {
    Device& device = distances.device();
    LabelMerge merge(distances.ranks());
    std::vector<std::vector<std::pair<std::size_t, Basin>>> true_peaks;
    distances.transform(cells, {1, 1}, [&](const Slab& slab, const Block& heights, const Block& own) {
        const Program program = split_program(own, rim > 0);
        const Buffer counter = device.allocate_cleared(4);
        launch_over_labels(
            device, program, "ascend", own,
            {heights.buffer, own.shape(), own.place_of(slab), nearness_of_neighbours(distances.header.grid.spacing),
             rim, own.place_of({0, cells.size()[2]}), own.buffer, counter});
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

std::vector<Saddle> find_saddles(const Slabs& distances, const Slabs& cells, float depth, std::vector<Basin>& basins) {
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
                launch_over_labels(device, split_program(own, false), "find_saddles", own,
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
    return in_falling_order(cells.ranks().share(std::move(saddles)), basins);
}

}  // namespace voxwright
