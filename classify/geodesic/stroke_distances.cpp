#include "classify/geodesic/stroke_distances.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "classify/features/samples.hpp"
#include "classify/geodesic/step_costs.hpp"

namespace voxwright {

namespace {

/// Each round lets a path take six more bends. Organs need two, and winding vessels more.
constexpr int sweep_rounds = 4;
/// For the cells of all classes together, which bounds the time and the memory.
constexpr std::int64_t most_logarithms = 1 << 24;

Program geodesic_program() {
    return {{"classify/geodesic.cl"}};
}

const std::vector<std::uint8_t>& logarithm_table() {
    static const std::vector<std::uint8_t> table = [] {
        std::vector<std::uint8_t> own(highest_cost + 1);
        for (int cost = 0; cost <= highest_cost; ++cost) {
            own[cost] = static_cast<std::uint8_t>(
                std::lround(StrokeDistances::per_logarithm * std::log1p(0.5 * cost / cost_of_usual_change)));
        }
        return own;
    }();
    return table;
}

/// 1 for each cell that holds strokes of a class.
std::vector<std::uint8_t> seeds_of(const Painted& painted, std::uint8_t label, const Index3& size,
                                   const CellGrid& cells) {
    std::vector<std::uint8_t> seeds(cells.padded_count());
    for (const Painted::Run& run : painted.runs()) {
        // A run may go on in the next row.
        for (std::int64_t offset = run.offset; run.label == label && offset < run.offset + run.length;) {
            const Index3 first = voxel_at(offset, size);
            const std::int64_t count = std::min(run.offset + run.length - offset, size[0] - first[0]);
            const Index3 cell = cells.cell_of(first);
            std::fill_n(&seeds[cells.offset_of(cell)], (first[0] + count - 1) / cells.factor[0] + 1 - cell[0], 1);
            offset += count;
        }
    }
    return seeds;
}

void sweep(Device& device, const StepCosts& costs, const CellGrid& cells, const Buffer& distances) {
    const std::int64_t rows = cells.size[1] * cells.size[2];
    device.launch_each(geodesic_program(), "sweep_rows", rows, {costs[0], cells.shape(), rows, distances});
    const bool is_cpu = device.style() == KernelStyle::cpu;
    const std::int32_t per_row = cells.shape().pitch / 4;
    const std::int32_t width = is_cpu ? per_row : 1;
    const std::int64_t group = is_cpu ? 1 : 32;
    const std::array<std::int64_t, 3> steps{1, per_row, per_row * cells.size[1]};
    for (const int axis : {1, 2}) {
        const std::int32_t items = narrow(per_row / width * cells.size[3 - axis]);
        device.launch(geodesic_program(), "sweep_across", divide_up(items, group), group,
                      {costs.at(axis), per_row, width, steps.at(3 - axis), steps.at(axis), narrow(cells.size[axis]),
                       items, distances});
    }
}

/// `distances` has those of all samples for each class.
double error_of(const std::map<std::uint8_t, std::vector<std::uint16_t>>& distances, const Painted& samples) {
    // The wrong ones, and all.
    std::map<std::uint8_t, std::array<double, 2>> counts;
    std::size_t i = 0;
    for (const PaintedVoxel sample : samples) {
        int own = highest_cost;
        int other = highest_cost;
        for (const auto& [label, found] : distances) {
            int& nearest = label == sample.label ? own : other;
            nearest = std::min<int>(nearest, found[i]);
        }
        ++i;
        // A class may have no strokes outside the fold.
        if (std::max(own, other) == highest_cost) continue;
        counts[sample.label][0] += own > other ? 1 : 0;
        ++counts[sample.label][1];
    }
    double sum = 0;
    for (const auto& [label, count] : counts) sum += count[0] / count[1];
    return counts.empty() ? 1 : sum / static_cast<double>(counts.size());
}

}  // namespace

StrokeDistances StrokeDistances::of(const Slabs& scan, std::span<const Slabs> further, const Painted& painted,
                                    std::span<const std::uint8_t> labels, std::int64_t most_cells) {
    Device& device = scan.device();
    const Device::Watch watch(device, {.should_stop = device.progress().should_stop});
    StrokeDistances found{CellGrid::over(scan.header.grid, std::min(most_cells, most_logarithms / std::ssize(labels)))};
    const CellGrid& cells = found.cells;
    // The costs, the distances and the seeds are held whole. This throws, with the need, if they do not fit.
    constexpr std::int64_t small_tables = 1 << 20;
    static_cast<void>(scan.fitted([&](std::int64_t) { return 18 * cells.padded_count() + small_tables; }, 0, 1));
    const Painted samples = spread_out(painted, scan.size(), most_samples_for_trees);
    std::vector<Index3> sampled;
    std::vector<std::int32_t> places;
    for (const PaintedVoxel sample : samples) {
        const Index3& cell = sampled.emplace_back(cells.cell_of(voxel_at(sample.offset, scan.size())));
        places.push_back(narrow(4 * cells.offset_of(cell) + cells.fold_of(cell)));
    }
    const StepCosts costs = step_costs(scan, further, cells, sampled);

    const std::int64_t count = cells.padded_count();
    const std::int64_t rows = cells.size[1] * cells.size[2];
    const Buffer distances = device.allocate(8 * count);
    const Buffer table = device.upload(logarithm_table());
    const Buffer left_out_places = device.upload(places);
    const Buffer left_out = device.allocate(2 * std::ssize(places));
    std::map<std::uint8_t, std::vector<std::uint16_t>> left_out_by_class;
    found.logarithms.resize(count * labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i) {
        // It holds the seeds first, and then the logarithms.
        const Buffer bytes = device.upload(seeds_of(painted, labels[i], scan.size(), cells));
        device.launch_each(geodesic_program(), "plant", rows,
                           {bytes, cells.shape(), as_int4(cells.cube()), rows, distances});
        for (int round = 0; round < sweep_rounds; ++round) sweep(device, costs, cells, distances);
        device.launch_each(geodesic_program(), "read_left_out", std::ssize(places),
                           {distances, left_out_places, std::ssize(places), left_out});
        device.launch_each(geodesic_program(), "take_logarithms", count, {distances, table, count, bytes});
        left_out_by_class[labels[i]] = device.download<std::uint16_t>(left_out, std::ssize(places));
        device.read(bytes, {0, 1, count, count}, &found.logarithms[i * count]);
    }
    found.left_out_error = error_of(left_out_by_class, samples);
    return found;
}

void StrokeDistances::subtract_from(Device& device, const Buffer& scores, const Box& box, float weight) const {
    const std::int64_t classes = std::ssize(logarithms) / cells.padded_count();
    const std::int64_t first = std::max<std::int64_t>(box.origin[2] / cells.factor[2] - 1, 0);
    const std::int64_t end = std::min((box.origin[2] + box.size[2] - 1) / cells.factor[2] + 2, cells.size[2]);
    const std::int64_t per_class = (end - first) * cells.per_slice();
    constexpr std::int64_t beyond_end = 32;
    std::vector<std::uint8_t> held(classes * per_class + beyond_end);
    for (std::int64_t i = 0; i < classes; ++i)
        std::copy_n(&logarithms[i * cells.padded_count() + first * cells.per_slice()], per_class, &held[i * per_class]);

    std::array<float, 4> per_voxel{};
    for (int axis = 0; axis < 3; ++axis) per_voxel.at(axis) = 1 / static_cast<float>(cells.factor[axis]);
    const Block slab{.box = box};
    const std::int64_t lanes = lanes_for(device, VoxelType::float32);
    device.launch_each(Program{{"classify/distance_penalty.cl"}}.define("LANES", lanes), "subtract_distances",
                       slab.padded_voxels() / lanes,
                       {device.upload(held), cells.shape(), per_voxel, narrow(first), per_class, weight / per_logarithm,
                        slab.shape(), as_int4(box.origin), narrow(classes), slab.padded_voxels() / lanes, scores});
}

}  // namespace voxwright
