#include "filters/segmentation/material_range.hpp"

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

}  // namespace

Plan plan_material_range(const Header& unblended) {
    Plan plan{.output = unblended, .scratch_bytes = histogram_scratch_bytes, .uses_global_statistics = true};
    plan.sweep = [](Sweep& sweep) {
        const Histogram histogram = fine_histogram(without_blended_rim(sweep.input));
        sweep.result = Object::of(material_range(histogram, sweep.input.header.sample.has_declared_padding()));
    };
    if (const auto& field = unblended.sample.field_of_view; field && unblended.sample.has_blended_rim()) {
        plan.resources = {.passes = 3, .bytes_per_voxel = 1};
        plan.scratch_bytes = [table = field->table_bytes()](const Device& device, const Index3& size) {
            return histogram_scratch_bytes(device, size) + block_bytes(VoxelType::uint8, size) + table;
        };
    }
    return plan;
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
