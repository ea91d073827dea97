#include "filters/segmentation/basin_merge.hpp"

#include <algorithm>

#include "core/compute/scan.hpp"
#include "core/disjoint_sets.hpp"
#include "filters/segmentation/basins.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

namespace {

/// Merges watershed basins, from the highest saddle down. Returns the label of each cell, and the number of labels.
std::pair<std::vector<std::uint32_t>, std::uint32_t> merge_basins(std::vector<Basin> basins,
                                                                  const std::vector<Saddle>& saddles, float depth) {
    DisjointSets<std::uint32_t> sets(basins.size());
    for (const Saddle& saddle : saddles) {
        std::uint32_t lower = sets.root_of(saddle.a);
        std::uint32_t higher = sets.root_of(saddle.b);
        if (basins[lower].height > basins[higher].height) std::swap(lower, higher);
        const float height = saddle.height;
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

/// Merges the sets of basins, and gives the root of each. See basin_merge.cl for the method.
Buffer merge_on_device(Device& device, const Program& program, const BlockBasins& basins, const PairTable& saddles,
                       float depth) {
    constexpr std::int32_t rank_words = 3;
    const std::int64_t slots = std::int64_t{saddles.mask} + 1;
    Buffer roots = device.allocate(4 * basins.count);
    device.launch_each(program, "begin_sets", basins.count, {basins.count, roots});
    while (true) {
        const Buffer choices = device.allocate_cleared(16 * basins.count);
        const Buffer has_merged = device.allocate_cleared(4);
        for (std::int32_t word = 0; word <= rank_words; ++word) {
            device.launch_each(program, "choose_saddles", slots,
                               {saddles.buffer, slots, word, depth, basins.table, roots, choices, has_merged});
        }
        if (device.download<std::uint32_t>(has_merged, 1).front() == 0) return roots;
        device.launch_each(program, "join_sets", basins.count, {basins.count, choices, roots, basins.table});
    }
}

std::int64_t label_on_device(const Slabs& relief, float depth, float rim, const Block& cells) {
    Device& device = relief.device();
    const Program program{{"segmentation/basin.cl", "segmentation/basin_merge.cl"}};
    const BlockBasins basins = basins_of_block(relief, relief.whole(), cells.slices(), rim, cells);
    device.progress().advance(0.7);
    const Buffer roots =
        merge_on_device(device, program, basins, saddles_of_block(device, relief.whole(), cells, depth, basins), depth);

    const std::int64_t words = divide_up(cells.padded_voxels(), 32);
    const Buffer bits = device.allocate_cleared(4 * words);
    const Buffer counts = device.allocate_cleared(4 * words);
    device.launch_each(program, "mark_firsts", basins.count, {basins.count, roots, basins.table, bits, counts});
    const std::int64_t count = exclusive_scan(device, counts, words);
    const Buffer labels = device.allocate_cleared(4 * (first_basin + basins.count));
    device.launch_each(program, "number_sets", basins.count, {basins.count, roots, basins.table, bits, counts, labels});
    look_up_labels(device, cells, labels, first_basin + basins.count, cells);
    return count;
}

}  // namespace

// The graph of a volume in slabs need not fit the device, so the host merges that.
std::int64_t label_merged_basins(const Slabs& relief, float depth, float rim, const Slabs& labels) {
    if (relief.is_whole()) return label_on_device(relief, depth, rim, labels.whole());
    std::vector<Basin> basins = find_basins(relief, labels, rim);
    relief.device().progress().advance(0.7);
    const std::vector<Saddle> saddles = find_saddles(relief, labels, depth, basins);
    const auto [numbers, count] = merge_basins(std::move(basins), saddles, depth);
    look_up_labels(labels, numbers, labels);
    return count;
}

}  // namespace voxwright
