#include "core/compute/reduce.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include "core/compute/region_rows.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t groups_per_unit = 8;
constexpr std::int64_t display_bins = 1024;
constexpr std::int64_t sampled_voxels = 1 << 21;
constexpr std::int64_t fine_bins = 65536;
constexpr std::int64_t fine_bins_of_wide_types = 8192;

class Reduction {
public:
    Reduction(Device& device, const Block& block)
        : device_(device),
          block_(block),
          group_size_(device.style() == KernelStyle::gpu ? 256 : 1),
          groups_(std::min<std::int64_t>(block.rows(), groups_per_unit * device.info().compute_units)) {
        program_.define("INPUT", block.type).define("LANES", lanes_for(device, block.type));
        program_.define("GROUP_SIZE", group_size_).define("LOCAL_BINS", local_bins());
    }

    ValueRange finite_range() {
        const Buffer ends = device_.allocate(groups_ * 8);
        device_.launch(program_, "finite_range", groups_, group_size_, {block_.buffer, block_.shape(), ends});
        ValueRange range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
        with_type(block_.type, [&]<typename T>(T) {
            for (const auto& [low, high] : device_.download<std::array<T, 2>>(ends, groups_)) {
                if (low <= high) range = {std::min<double>(range.low, low), std::max<double>(range.high, high)};
            }
        });
        return range.low <= range.high ? range : ValueRange{0, 0};
    }

    Histogram count(ValueRange range, const Buffer& region, std::int64_t most_bins, std::int32_t row_step) {
        std::int64_t bins = most_bins;
        if (block_.type != VoxelType::float32) {
            // Each bin takes the same number of whole values, or the plot would look like a comb.
            range = {std::ceil(range.low) - 0.5, std::floor(range.high) + 0.5};
            const double per_bin = std::ceil(range.width() / static_cast<double>(most_bins));
            bins = std::llround(std::ceil(range.width() / per_bin));
            range.high = range.low + per_bin * static_cast<double>(bins);
        }
        const Buffer counts = device_.allocate_cleared(4 * bins);
        for (std::int64_t first = 0; first < bins; first += local_bins()) {
            device_.launch(
                program_, "count_bins", groups_, group_size_,
                {block_.buffer, block_.shape(), region, row_step, static_cast<float>(range.low),
                 static_cast<float>(static_cast<double>(bins) / range.width()), narrow(bins), narrow(first), counts});
        }
        return {range, device_.download<std::uint32_t>(counts, bins)};
    }

private:
    [[nodiscard]] std::int64_t local_bins() const { return std::min(fine_bins, device_.info().local_memory_bytes / 8); }

    Device& device_;
    const Block& block_;
    std::int64_t group_size_;
    std::int64_t groups_;
    Program program_{{"region_rows.cl", "reduce.cl"}};
};

/// Whether nearly all voxels have one and the same value, as in a sparse mask. The rest are then the subject.
bool is_one_value(const ValueRange& bulk, VoxelType type) {
    if (type != VoxelType::float32) return bulk.width() <= 1;
    return bulk.width() <= 1e-6 * std::max({std::abs(bulk.low), std::abs(bulk.high), 1e-24});
}

Histogram narrowed_histogram(Device& device, const DeviceVolume& volume, std::int64_t most_bins,
                             std::int32_t row_step) {
    const VoxelType type = volume.block.type;
    Reduction reduction(device, volume.block);
    const Buffer region = RegionRows(volume).upload(device);
    const auto count = [&](const ValueRange& over) { return reduction.count(over, region, most_bins, row_step); };
    const ValueRange range = reduction.finite_range();
    if (range.width() == 0) {
        const double margin = std::max(0.5, std::abs(range.low) * 1e-3);
        return count({range.low - margin, range.high + margin});
    }
    Histogram whole = count(range);
    if (most_bins > display_bins && type != VoxelType::float32 && range.width() < static_cast<double>(most_bins))
        return whole;
    for (Histogram narrowed = whole;;) {
        const ValueRange bulk = narrowed.bulk(5e-4);
        if (is_one_value(bulk, type)) return whole;
        if (bulk.width() > narrowed.range.width() / 8) return narrowed;
        narrowed = count({std::max(range.low, bulk.at(-0.25)), std::min(range.high, bulk.at(1.25))});
    }
}

}  // namespace

ValueRange finite_range(Device& device, const Block& block) {
    return Reduction(device, block).finite_range();
}

std::int64_t range_scratch_bytes(const Device& device, const Index3& /*size*/) {
    return round_up(8 * groups_per_unit * device.info().compute_units, 256);
}

Histogram display_histogram(Device& device, const DeviceVolume& volume) {
    // An odd step does not keep meeting the same rows of volumes whose height is a power of two.
    return narrowed_histogram(device, volume, display_bins,
                              narrow(voxel_count(volume.block.size()) / sampled_voxels | 1));
}

Histogram fine_histogram(Device& device, const DeviceVolume& volume) {
    const bool is_wide = bytes_per_voxel(volume.block.type) > 2;
    return narrowed_histogram(device, volume, is_wide ? fine_bins_of_wide_types : fine_bins, 1);
}

std::int64_t histogram_scratch_bytes(const Device& device, const Index3& size) {
    return range_scratch_bytes(device, size) + RegionRows::bytes(size) + 4 * fine_bins;
}

}  // namespace voxwright
