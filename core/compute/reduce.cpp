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

    void widen(ValueRange& range) {
        const Buffer ends = device_.allocate(groups_ * 8);
        device_.launch(program_, "finite_range", groups_, group_size_, {block_.buffer, block_.shape(), ends});
        with_type(block_.type, [&]<typename T>(T) {
            for (const auto& [low, high] : device_.download<std::array<T, 2>>(ends, groups_)) {
                if (low <= high) range = {std::min<double>(range.low, low), std::max<double>(range.high, high)};
            }
        });
    }

    /// Counts every `row_step`th row of the whole grid. `sample` may be null.
    void count(const Header& header, const Block* sample, std::int32_t row_step, Histogram& histogram) {
        const std::int64_t bins = std::ssize(histogram.counts);
        const Buffer region = RegionRows(header, block_.box).upload(device_);
        const Buffer counts = device_.allocate_cleared(4 * bins);
        const std::int64_t rows_before = block_.box.origin[2] * block_.size()[1];
        for (std::int64_t first = 0; first < bins; first += local_bins()) {
            device_.launch(program_, "count_bins", groups_, group_size_,
                           {block_.buffer, block_.shape(), region, sample != nullptr ? sample->buffer : region,
                            sample != nullptr ? 1 : 0, narrow(round_up(rows_before, row_step) - rows_before), row_step,
                            static_cast<float>(histogram.range.low),
                            static_cast<float>(static_cast<double>(bins) / histogram.range.width()), narrow(bins),
                            narrow(first), counts});
        }
        std::ranges::transform(histogram.counts, device_.download<std::uint32_t>(counts, bins),
                               histogram.counts.begin(), std::plus());
    }

private:
    [[nodiscard]] std::int64_t local_bins() const { return std::min(fine_bins, device_.info().local_memory_bytes / 8); }

    Device& device_;
    const Block& block_;
    std::int64_t group_size_;
    std::int64_t groups_;
    Program program_{{"common/region_rows.cl", "common/sample.cl", "common/reduce.cl"}};
};

/// Whether nearly all voxels have the same value, as in a sparse mask. The other voxels are then the ones of interest.
bool is_one_value(const ValueRange& bulk, VoxelType type) {
    if (type != VoxelType::float32) return bulk.width() <= 1;
    return bulk.width() <= 1e-6 * std::max({std::abs(bulk.low), std::abs(bulk.high), 1e-24});
}

Histogram count_bins(const Slabs& volume, ValueRange range, std::int64_t bins, std::int32_t row_step) {
    if (volume.header.type != VoxelType::float32) {
        // Each bin covers the same number of integers, or the plot would show a comb pattern.
        range = {std::ceil(range.low) - 0.5, std::floor(range.high) + 0.5};
        const double per_bin = std::ceil(range.width() / static_cast<double>(bins));
        bins = std::llround(std::ceil(range.width() / per_bin));
        range.high = range.low + per_bin * static_cast<double>(bins);
    }
    Histogram own{range, std::vector<double>(bins)};
    const std::optional<Slabs> sample = volume.sample();
    volume.visit_with(sample.value_or(volume), {}, [&](const Slab&, const Block& block, const Block& flags) {
        Reduction(volume.device(), block).count(volume.header, sample ? &flags : nullptr, row_step, own);
    });
    return {range, volume.ranks().reduce(std::move(own.counts), [](double& total, double part) { total += part; })};
}

Histogram narrowed_histogram(const Slabs& volume, std::int64_t most_bins, std::int32_t row_step) {
    const VoxelType type = volume.header.type;
    const auto count = [&](const ValueRange& over) { return count_bins(volume, over, most_bins, row_step); };
    const ValueRange range = finite_range(volume);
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

ValueRange finite_range(const Slabs& volume) {
    if (volume.global_statistics != nullptr) return volume.global_statistics->range;
    ValueRange range{std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
    volume.visit({}, [&](const Slab&, const Block& block) { Reduction(volume.device(), block).widen(range); });
    for (const ValueRange& other : volume.ranks().share(std::vector{range}))
        range = {std::min(range.low, other.low), std::max(range.high, other.high)};
    return range.low <= range.high ? range : ValueRange{0, 0};
}

ValueRange finite_range(Device& device, const Block& block) {
    return finite_range({device, {{.type = block.type}, block}});
}

std::int64_t range_scratch_bytes(const Device& device, const Index3& /*size*/) {
    return round_up(8 * groups_per_unit * device.info().compute_units, 256);
}

Histogram display_histogram(const Slabs& volume) {
    // An odd step avoids sampling the same rows in every slice when the height is a power of two.
    return narrowed_histogram(volume, display_bins, narrow(voxel_count(volume.size()) / sampled_voxels | 1));
}

Histogram display_histogram(Device& device, const DeviceVolume& volume) {
    return display_histogram({device, volume});
}

Histogram fine_histogram(const Slabs& volume) {
    if (volume.global_statistics != nullptr) return volume.global_statistics->histogram;
    return narrowed_histogram(volume, bytes_per_voxel(volume.header.type) > 2 ? fine_bins_of_wide_types : fine_bins, 1);
}

std::int64_t histogram_scratch_bytes(const Device& device, const Index3& size) {
    return range_scratch_bytes(device, size) + RegionRows::bytes(size) + 4 * fine_bins;
}

}  // namespace voxwright
