#include "filters/measure/medians.hpp"

#include <cmath>
#include <numeric>

#include "filters/labels/voxel_loop.hpp"
#include "filters/measure/moments.hpp"

namespace voxwright {

namespace {

constexpr std::size_t digit_bins = 256;
/// Bounds the memory of the histograms.
constexpr std::size_t labels_at_once = 256;

/// The first bytes of the keys of a label's two middle values; see medians.cl.
using KeyPair = std::array<std::uint32_t, 2>;

std::vector<std::int64_t> count_digits(const Slabs& labels, const Slabs& values,
                                       const std::vector<std::uint32_t>& listed, const std::vector<KeyPair>& known,
                                       std::int32_t shift) {
    Device& device = labels.device();
    std::vector<std::int64_t> totals(2 * digit_bins * listed.size());
    labels.visit_with(values, {}, [&](const Slab&, const Block& own, const Block& beside) {
        const Buffer bins = device.allocate_cleared(4 * std::ssize(totals));
        VoxelLoop(device, "measure/medians.cl", own.type, beside.type)
            .launch("count_digits", own.size(),
                    {own.buffer, beside.buffer, own.shape(), device.upload(listed), narrow(std::ssize(listed)),
                     device.upload(known), shift, bins});
        for (auto total = totals.begin();
             const std::uint32_t count : device.download<std::uint32_t>(bins, std::ssize(totals)))
            *total++ += count;
    });
    return labels.ranks().reduce(std::move(totals), [](std::int64_t& total, std::int64_t part) { total += part; });
}

/// Appends the digit that holds the value of this rank to its key, and leaves the rank within that digit.
void select_digit(std::span<const std::int64_t> bins, std::int64_t& rank, std::uint32_t& key) {
    std::uint32_t digit = 0;
    for (; digit + 1 < bins.size() && rank >= bins[digit]; ++digit) rank -= bins[digit];
    key = key << 8 | digit;
}

void add_medians(const Slabs& labels, const Slabs& values, const std::vector<std::uint32_t>& listed,
                 std::vector<double>& medians) {
    const VoxelType type = values.header.type;
    std::vector<KeyPair> keys(listed.size());
    std::vector<std::int64_t> counts;
    std::vector<std::array<std::int64_t, 2>> ranks;
    for (std::int32_t shift = narrow(8 * bytes_per_voxel(type) - 8); shift >= 0; shift -= 8) {
        const std::vector<std::int64_t> totals = count_digits(labels, values, listed, keys, shift);
        for (std::size_t row = 0; row < listed.size(); ++row) {
            const auto bins = std::span(totals).subspan(2 * digit_bins * row, 2 * digit_bins);
            if (counts.size() == row) {
                const std::int64_t count =
                    counts.emplace_back(std::accumulate(bins.begin(), bins.end(), std::int64_t{0}));
                ranks.push_back({(count - 1) / 2, count / 2});
            }
            select_digit(keys[row][0] == keys[row][1] ? bins.first(digit_bins) : bins.last(digit_bins), ranks[row][1],
                         keys[row][1]);
            select_digit(bins.first(digit_bins), ranks[row][0], keys[row][0]);
        }
    }
    for (std::size_t row = 0; row < listed.size(); ++row)
        medians.push_back(counts[row] > 0 ? (value_of_key(keys[row][0], type) + value_of_key(keys[row][1], type)) / 2
                                          : NAN);
}

}  // namespace

std::vector<double> medians_of_labels(const Slabs& labels, const Slabs& values, std::span<const std::uint32_t> listed) {
    std::vector<double> medians;
    while (medians.size() < listed.size()) {
        const auto part = listed.subspan(medians.size(), std::min(labels_at_once, listed.size() - medians.size()));
        add_medians(labels, values, {part.begin(), part.end()}, medians);
    }
    return medians;
}

}  // namespace voxwright
