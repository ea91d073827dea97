#include "filters/registration/pyramid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/compute/reduce.hpp"
#include "core/compute/region_rows.hpp"
#include "core/pipeline/sample.hpp"

namespace voxwright {

namespace {

Index3 shrink_factors(const Grid& grid, double length) {
    constexpr std::int64_t fewest_voxels = 6;
    Index3 factors{};
    for (int axis = 0; axis < 3; ++axis) {
        const double most = static_cast<double>(std::max<std::int64_t>(grid.size[axis] / fewest_voxels, 1));
        factors[axis] = std::llround(std::clamp(length / grid.spacing[axis], 1.0, most));
    }
    return factors;
}

DeviceVolume shrunk(Device& device, const DeviceVolume& volume, double length) {
    const Header& header = volume.header;
    const Block& input = volume.block;
    const Index3 factors = shrink_factors(header.grid, length);
    const Index3 size = shrunk_size(header.grid, length);
    const Placement within{(centre_of(factors) - 1.0) / 2.0, centre_of(factors)};
    DeviceVolume level{{.type = VoxelType::float32, .grid = header.regridded(size, within).grid},
                       allocate_block(device, VoxelType::float32, {.size = size})};

    const Program program =
        Program{{"common/region_rows.cl", "common/sample.cl", "registration/shrink.cl"}}.define("INPUT", input.type);
    const Buffer region = RegionRows(volume).upload(device);
    std::optional<Block> sample = volume.sample;
    if (!sample && header.sample.has_declared_padding()) {
        Run run{device, input, sample.emplace(allocate_block(device, VoxelType::uint8, input.box))};
        plan_sample(header, header.sample).run(run);
    }
    // Launches are cut by the voxels that they read, so that cancelling is quick.
    const std::int64_t reads = device.info().is_gpu ? 1 << 28 : 1 << 23;
    const std::int64_t per_launch = divide_up(reads, voxel_count(factors));
    for (std::int64_t first = 0; first < voxel_count(size); first += per_launch) {
        const std::int64_t count = std::min(per_launch, voxel_count(size) - first);
        device.launch_each(program, "shrink", count,
                           {input.buffer, input.shape(), region, sample.value_or(input).buffer, sample ? 1 : 0,
                            as_int4(factors), level.block.buffer, level.block.shape(), first, count});
    }
    return level;
}

/// Equalising the histogram would spend most bins on the noise of the background, and a linear scale on a few bright
/// voxels. The square root of the counts lies between the two.
std::vector<float> grey_scale_of(const Histogram& histogram) {
    std::vector<double> weights(Pyramid::knots);
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin)
        weights[bin * weights.size() / histogram.counts.size()] += histogram.counts[bin];
    std::ranges::transform(weights, weights.begin(), [](double count) { return std::sqrt(count); });
    const double total = std::max(std::accumulate(weights.begin(), weights.end(), 0.0), 1.0);

    // Interpolated values lie where no voxel does, so every range keeps a share.
    constexpr double linear_share = 0.25;
    std::vector<float> scale{static_cast<float>(histogram.range.low),
                             static_cast<float>(Pyramid::knots / histogram.range.width()), 0};
    scale.reserve(scale.size() + weights.size());
    for (const double weight : weights)
        scale.push_back(scale.back() +
                        static_cast<float>(linear_share / Pyramid::knots + (1 - linear_share) * weight / total));
    return scale;
}

}  // namespace

Index3 shrunk_size(const Grid& grid, double length) {
    const Index3 factors = shrink_factors(grid, length);
    return {grid.size[0] / factors[0], grid.size[1] / factors[1], grid.size[2] / factors[2]};
}

Pyramid::Pyramid(Device& device, const DeviceVolume& volume, double finest, int count, std::string_view role) {
    levels.reserve(count);
    levels.push_back(shrunk(device, volume, finest));
    // Averaging may round equal values differently.
    const ValueRange range = finite_range(device, levels.front().block);
    if (range.width() <= 1e-6 * std::abs(range.low))
        throw Error("The {} scan has the same value everywhere, so there is nothing to align.", role);
    grey_scale = device.upload(grey_scale_of(display_histogram(device, levels.front())));
    for (int level = 1; level < count; ++level)
        levels.push_back(shrunk(device, levels.back(), std::ldexp(finest, level)));
}

}  // namespace voxwright
