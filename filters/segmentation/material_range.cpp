#include "filters/segmentation/material_range.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/reduce.hpp"
#include "core/pipeline/sample.hpp"
#include "filters/segmentation/histogram_modes.hpp"

namespace voxwright {
namespace {

ValueRange material_range(const Histogram& histogram, bool has_declared_padding) {
    ValueRange range{-HUGE_VAL, HUGE_VAL};
    const std::vector<Bin> all = bins_in_use(histogram);
    if (all.empty()) return range;
    const std::vector<Bin> materials = material_bins(histogram);
    const double low = histogram.edge(static_cast<std::size_t>(materials.front().place));
    const double high = histogram.edge(static_cast<std::size_t>(materials.back().place) + 1);
    // Declared padding is not in the histogram, and may lie on either side.
    if (has_declared_padding || materials.front().place != all.front().place) range.low = low;
    if (has_declared_padding || materials.back().place != all.back().place) range.high = high;
    return range;
}

/// The range beyond the rim. It is closed only where the padding accounts for what the rim holds, since a material may
/// lie there alone, as the wall of a holder does.
ValueRange range_beyond_rim(const Slabs& volume) {
    ValueRange range = material_range(fine_histogram(without_blended_rim(volume)), true);
    if (!std::isfinite(range.width())) return range;
    const Histogram padding = fine_histogram(with_padding_as_sample(volume));
    const auto peak = std::ranges::max_element(padding.counts);
    // Where it has been cropped away, it is taken to have been low, as it nearly always is.
    if (*peak == 0) return {range.low, HUGE_VAL};
    const double level = padding.edge(peak - padding.counts.begin());

    // A filter's response to the edge is about as strong within the padding as within the data. That holds for a
    // derivative, which leaves the padding as flat as the rest, and for the overshoot of sharpening.
    const ValueRange outer = padding.bulk(1e-3);
    const ValueRange inner = fine_histogram(volume).bulk(1e-3);
    const bool is_low = level < range.at(-0.1);
    const bool is_high = level > range.at(1.1);
    double swing = std::max(range.low - outer.low, outer.high - range.high);
    if (is_low || is_high) swing = is_low ? level - outer.low : outer.high - level;
    if (!is_low && swing < 0.7 * (range.low - inner.low)) range.low = -HUGE_VAL;
    if (!is_high && swing < 0.7 * (inner.high - range.high)) range.high = HUGE_VAL;
    return range;
}

}  // namespace

Plan plan_material_range(const Header& unblended) {
    const SampleLimits& limits = unblended.sample;
    if (limits.field_of_view && limits.has_blended_rim()) {
        return {.output = unblended,
                .scratch_bytes =
                    [table = limits.field_of_view->table_bytes()](const Device& device, const Index3& size) {
                        return histogram_scratch_bytes(device, size) + block_bytes(VoxelType::uint8, size) + table;
                    },
                .sweep = [](Sweep& sweep) { sweep.result = Object::of(range_beyond_rim(sweep.input)); },
                .resources = {.passes = 8, .bytes_per_voxel = 1}};
    }
    return {.output = unblended,
            .scratch_bytes = histogram_scratch_bytes,
            .sweep =
                [is_padded = limits.has_declared_padding()](Sweep& sweep) {
                    sweep.result = Object::of(material_range(fine_histogram(sweep.input), is_padded));
                },
            .uses_global_statistics = true};
}

Histogram material_histogram(const Slabs& input, const Object& unblended) {
    Histogram whole = fine_histogram(input);
    const auto range = unblended.as<ValueRange>();
    if (!range) return whole;
    Histogram within = whole;
    for (std::size_t bin = 0; bin < within.counts.size(); ++bin) {
        if (within.edge(bin + 1) <= range->low || within.edge(bin) >= range->high) within.counts[bin] = 0;
    }
    // A filter may move all values, as a wide erosion does.
    return bins_in_use(within).size() >= 2 ? within : whole;
}

}  // namespace voxwright
