#include "classify/geodesic/step_costs.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/gather.hpp"
#include "core/compute/gaussian_taps.hpp"
#include "core/compute/separable.hpp"

namespace voxwright {

namespace {

constexpr double cost_of_length = 2;
constexpr double smoothing_in_voxels = 0.7;

Block smoothed(Device& device, const Block& means, const CellGrid& cells) {
    const auto sigma = [&](int axis) { return std::min(smoothing_in_voxels * cells.voxel / cells.edges[axis], 8.0); };
    Block smooth = allocate_block(device, means.type, means.box);
    SeparableFilter::weighted_sum(gaussian_taps({sigma(0), sigma(1), sigma(2)})).apply(device, means, smooth);
    return smooth;
}

/// The mean change for each unit of length from the painted cells to their neighbours.
double usual_change(Device& device, const Block& means, const CellGrid& cells, std::span<const Index3> painted) {
    std::vector<Index3> places;
    for (const Index3& cell : painted) {
        places.push_back(cell);
        for (int way = 0; way < 6; ++way) {
            const int axis = way / 2;
            places.emplace_back(cell)[axis] =
                std::clamp<std::int64_t>(cell[axis] + (way % 2 == 0 ? -1 : 1), 0, cells.size[axis] - 1);
        }
    }
    const std::vector<double> values = gather(device, means, places);
    double sum = 0;
    double count = 0;
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t centre = i - i % 7;
        const double change = std::abs(values[i] - values[centre]);
        if (places[i] == places[centre] || !std::isfinite(change)) continue;
        sum += change / cells.edges[narrow(static_cast<std::int64_t>(i - centre - 1) / 2)];
        ++count;
        lowest = std::min(lowest, values[i]);
        highest = std::max(highest, values[i]);
    }
    // Without noise, the strokes may lie where nothing changes.
    return count > 0 ? std::max({sum / count, (highest - lowest) / 200, 1e-30}) : 1;
}

}  // namespace

StepCosts step_costs(const Slabs& scan, std::span<const Slabs> further, const CellGrid& cells,
                     std::span<const Index3> painted) {
    Device& device = scan.device();
    StepCosts costs;
    const double share = 1.0 / static_cast<double>(1 + further.size());
    for (std::size_t i = 0; i <= further.size(); ++i) {
        const Block means = smoothed(
            device, i == 0 ? cell_means(scan, {}, cells) : cell_means(further[i - 1], further[i - 1].sample(), cells),
            cells);
        const double scale = share * cost_of_usual_change / usual_change(device, means, cells, painted);
        for (std::int32_t axis = 0; axis < 3; ++axis) {
            if (i == 0) costs.at(axis) = device.allocate(2 * cells.padded_count());
            const double length = std::min(cells.edges[axis], 100.0);
            device.launch_each(Program{{"classify/geodesic.cl"}}, "add_costs", cells.padded_count() / 16,
                               {means.buffer, cells.shape(), axis, static_cast<float>(scale),
                                static_cast<float>(share * cost_of_usual_change * length),
                                static_cast<float>(share * highest_cost / 2),
                                narrow(std::max(std::lround(cost_of_length * length), 1L)), i == 0 ? 1 : 0,
                                cells.padded_count() / 16, costs.at(axis)});
        }
    }
    return costs;
}

}  // namespace voxwright
