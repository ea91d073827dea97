#include "filters/measure/moments.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/compute/host_pages.hpp"
#include "core/compute/region_rows.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t moments_bytes = 192;
using SlabMoments = MomentsOf<std::uint32_t>;
static_assert(sizeof(SlabMoments) == moments_bytes);

/// A value is `start` + steps · 2^`exponent`.
struct Stepping {
    double start = 0;
    int exponent = 0;

    Stepping(const Moments& moments, VoxelType type) {
        start = value_of_key(bytes_per_voxel(type) < 4 ? 0 : ~moments.lowest_key_complement, type);
        const double width = value_of_key(moments.highest_key, type) - start;
        if (bytes_per_voxel(type) == 4 && width > 0)
            exponent = std::max(std::ilogb(width) - 23, type == VoxelType::float32 ? -126 : 0);
    }
};

/// The parameters of `steps_of` in moments.cl.
std::vector<std::array<std::uint32_t, 2>> scales_for(const std::vector<Moments>& ranges,
                                                     const std::vector<std::uint32_t>& members, VoxelType type) {
    std::vector<std::array<std::uint32_t, 2>> scales;
    scales.reserve(members.size());
    for (const std::uint32_t member : members) {
        const Moments& moments = ranges[member];
        const Stepping stepping(moments, type);
        const auto scaled_bits = [&](double number) {
            return std::bit_cast<std::uint32_t>(static_cast<float>(std::ldexp(number, -stepping.exponent)));
        };
        scales.push_back(type == VoxelType::float32 ? std::array{scaled_bits(stepping.start), scaled_bits(1)}
                                                    : std::array{~moments.lowest_key_complement,
                                                                 static_cast<std::uint32_t>(stepping.exponent)});
    }
    return scales;
}

template <typename Count>
void add_moments(Moments& total, const MomentsOf<Count>& part) {
    for (int axis = 0; axis < 3; ++axis) {
        total.coordinates[axis] += part.coordinates[axis];
        total.squares[axis] += part.squares[axis];
        total.first_complement[axis] = std::max(total.first_complement[axis], part.first_complement[axis]);
        total.last[axis] = std::max(total.last[axis], part.last[axis]);
    }
    for (int way = 0; way < 13; ++way) total.pairs[way] += part.pairs[way];
    total.xy += part.xy;
    total.xz += part.xz;
    total.yz += part.yz;
    total.steps += part.steps;
    total.squared_steps_low += part.squared_steps_low;
    total.squared_steps_high += part.squared_steps_high;
    total.voxels += part.voxels;
    total.finite_values += part.finite_values;
    total.border_pieces += part.border_pieces;
    total.lowest_key_complement = std::max(total.lowest_key_complement, part.lowest_key_complement);
    total.highest_key = std::max(total.highest_key, part.highest_key);
}

/// Reads a piece at a time, since the page faults of a whole copy of a long table cost more than the sums.
void add_to_totals(Device& device, const Buffer& of_slab, std::span<const std::uint32_t> members,
                   std::vector<Moments>& totals) {
    const std::int64_t count = std::ssize(members);
    std::vector<SlabMoments> piece(std::min<std::int64_t>(count, 8192));
    for (std::int64_t first = 0; first < count; first += std::ssize(piece)) {
        const std::int64_t rows = std::min(std::ssize(piece), count - first);
        device.read(of_slab, {first, rows, moments_bytes, moments_bytes}, piece.data());
        for (std::int64_t i = 0; i < rows; ++i) add_moments(totals[members[first + i]], piece[i]);
    }
}

std::int32_t copies_for(const Device& device, const Block& labels, std::int64_t count) {
    const std::int64_t affordable =
        std::max<std::int64_t>(labels.bytes() / 2, 1 << 20) / (moments_bytes * std::max<std::int64_t>(count, 1));
    const std::int64_t wanted = device.style() == KernelStyle::gpu
                                    ? std::min<std::int64_t>(affordable / 16, 64)
                                    : std::min<std::int64_t>(affordable, device.info().compute_units);
    return narrow(std::max<std::int64_t>(wanted, 1));
}

/// One pass. Only values of 32 bits need `ranges`.
std::vector<Moments> sum_moments_once(const Slabs& labels, const Slabs* values, const LabelIndex& label_index,
                                      bool ranges_only, const std::vector<Moments>& ranges) {
    Device& device = labels.device();
    std::vector<Moments> totals = rows_in_huge_pages<Moments>(label_index.members().size());
    labels.visit_with(values != nullptr ? *values : labels, {.before = 1},
                      [&](const Slab& slab, const Block& block, const Block& read) {
                          const std::vector<std::uint32_t>& members = label_index.members_in(slab);
                          const std::int64_t count = std::ssize(members);
                          const std::int32_t copies = copies_for(device, block, count);
                          const PairTable rows = label_index.places_in(device, slab);
                          const Buffer region = RegionRows(labels.header, block.box).upload(device);
                          const Buffer scales =
                              ranges.empty() ? region : device.upload(scales_for(ranges, members, read.type));
                          Program program = program_over_labels(block, "measure/moments.cl");
                          program.define("VALUE", read.type)
                              .define("HAS_VALUES", values != nullptr ? 1 : 0)
                              .define("RANGES_ONLY", ranges_only ? 1 : 0);
                          const Buffer all_moments = device.allocate_cleared(copies * count * moments_bytes);
                          launch_over_labels(device, program, "sum_moments", block,
                                             {block.buffer, read.buffer, block.shape(), narrow(block.box.origin[2]),
                                              block.place_of(slab)[0], region, rows.buffer, rows.mask, scales,
                                              all_moments, count, copies},
                                             copies);
                          if (copies > 1)
                              device.launch_each(program, "join_copies", count, {all_moments, count, copies});
                          add_to_totals(device, all_moments, members, totals);
                      });
    return labels.ranks().reduce(std::move(totals), add_moments<double>);
}

}  // namespace

double value_of_key(std::uint32_t key, VoxelType type) {
    if (type != VoxelType::float32) return key + lowest_value(type);
    return std::bit_cast<float>(key >> 31 != 0 ? key ^ 1U << 31 : ~key);
}

std::vector<Moments> moments_of_labels(const Slabs& labels, const Slabs* values, const LabelIndex& label_index) {
    const bool needs_ranges = values != nullptr && bytes_per_voxel(values->header.type) == 4;
    return sum_moments_once(
        labels, values, label_index, false,
        needs_ranges ? sum_moments_once(labels, values, label_index, true, {}) : std::vector<Moments>());
}

ValueStatistics statistics_of(const Moments& moments, VoxelType values) {
    if (moments.finite_values == 0) return {NAN, NAN, NAN, NAN};
    const Stepping stepping(moments, values);
    const long double share = 1.0L / moments.finite_values;
    const long double mean = static_cast<long double>(moments.steps) / moments.finite_values;
    const long double squares = moments.squared_steps_low + 0x1p24L * moments.squared_steps_high;
    const double step = stepping.exponent == 0 ? 1 : std::ldexp(1, stepping.exponent);
    // Integers are truncated, not rounded.
    const double cut_off = values == VoxelType::float32 ? 0 : (step - 1) / 2;
    const long double spread = std::max(squares - mean * moments.steps, 0.0L);
    return {stepping.start + static_cast<double>(mean) * step + cut_off,
            std::sqrt(static_cast<double>(spread * share)) * step, value_of_key(~moments.lowest_key_complement, values),
            value_of_key(moments.highest_key, values)};
}

}  // namespace voxwright
