#include "filters/measure/tally.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include "core/compute/region_rows.hpp"
#include "filters/segmentation/census.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t tally_bytes = 192;
static_assert(sizeof(Tally) == tally_bytes);

double value_of_key(std::uint32_t key, VoxelType type) {
    if (type != VoxelType::float32) return key + lowest_value(type);
    return std::bit_cast<float>(key >> 31 != 0 ? key ^ 1U << 31 : ~key);
}

/// A value is `start` + steps · 2^`exponent`.
struct Stepping {
    double start = 0;
    int exponent = 0;

    Stepping(const Tally& tally, VoxelType type) {
        start = value_of_key(bytes_per_voxel(type) < 4 ? 0 : ~tally.lowest_key_complement, type);
        const double width = value_of_key(tally.highest_key, type) - start;
        if (bytes_per_voxel(type) == 4 && width > 0)
            exponent = std::max(std::ilogb(width) - 23, type == VoxelType::float32 ? -126 : 0);
    }
};

/// What `steps_of` in tally.cl takes.
std::vector<std::array<std::uint32_t, 2>> scales_for(const std::vector<Tally>& ranges, VoxelType type) {
    std::vector<std::array<std::uint32_t, 2>> scales;
    scales.reserve(ranges.size());
    for (const Tally& tally : ranges) {
        const Stepping stepping(tally, type);
        const auto scaled_bits = [&](double number) {
            return std::bit_cast<std::uint32_t>(static_cast<float>(std::ldexp(number, -stepping.exponent)));
        };
        scales.push_back(type == VoxelType::float32
                             ? std::array{scaled_bits(stepping.start), scaled_bits(1)}
                             : std::array{~tally.lowest_key_complement, static_cast<std::uint32_t>(stepping.exponent)});
    }
    return scales;
}

}  // namespace

std::vector<Tally> tally_labels(Device& device, const DeviceVolume& labels, const Block* values, const PairTable& rows,
                                std::int64_t count) {
    const Block& block = labels.block;
    const std::int64_t affordable =
        std::max<std::int64_t>(block.bytes() / 2, 1 << 20) / (tally_bytes * std::max<std::int64_t>(count, 1));
    const std::int64_t wanted = device.style() == KernelStyle::gpu
                                    ? std::min<std::int64_t>(affordable / 16, 64)
                                    : std::min<std::int64_t>(affordable, device.info().compute_units);
    const std::int32_t copies = narrow(std::max<std::int64_t>(wanted, 1));
    const Buffer region = RegionRows(labels).upload(device);
    const Block& read = values != nullptr ? *values : block;

    const auto run = [&](bool ranges_only, const Buffer& scales) {
        Program program = program_over_labels(block, "tally.cl");
        program.define("VALUE", read.type)
            .define("HAS_VALUES", values != nullptr ? 1 : 0)
            .define("RANGES_ONLY", ranges_only ? 1 : 0);
        const Buffer tallies = device.allocate_cleared(copies * count * tally_bytes);
        launch_over_labels(
            device, program, "tally_labels", block,
            {block.buffer, read.buffer, block.shape(), region, rows.buffer, rows.mask, scales, tallies, count, copies},
            copies);
        if (copies > 1) device.launch_each(program, "join_copies", count, {tallies, count, copies});
        return device.download<Tally>(tallies, count);
    };
    // Only values of 32 bits need scales, but the kernel always takes a buffer.
    if (values == nullptr || bytes_per_voxel(values->type) < 4) return run(false, region);
    return run(false, device.upload(scales_for(run(true, region), values->type)));
}

ValueStatistics statistics_of(const Tally& tally, VoxelType values) {
    if (tally.finite_values == 0) return {NAN, NAN, NAN, NAN};
    const Stepping stepping(tally, values);
    const long double share = 1.0L / tally.finite_values;
    const long double mean = static_cast<long double>(tally.steps) / tally.finite_values;
    const long double squares = tally.squared_steps_low + 0x1p24L * tally.squared_steps_high;
    const double step = stepping.exponent == 0 ? 1 : std::ldexp(1, stepping.exponent);
    // Integers are cut off, not rounded.
    const double cut_off = values == VoxelType::float32 ? 0 : (step - 1) / 2;
    const long double spread = std::max(squares - mean * tally.steps, 0.0L);
    return {stepping.start + static_cast<double>(mean) * step + cut_off,
            std::sqrt(static_cast<double>(spread * share)) * step, value_of_key(~tally.lowest_key_complement, values),
            value_of_key(tally.highest_key, values)};
}

}  // namespace voxwright
