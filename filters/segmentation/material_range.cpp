#include "filters/segmentation/material_range.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/reduce.hpp"
#include "core/histogram_modes.hpp"
#include "core/pipeline/sample.hpp"

namespace voxwright {
namespace {

struct Materials {
    ValueRange range;
    /// Whether the edge of enclosed padding may have got into the range.
    bool is_doubtful = false;
};

/// The range beyond the rim. It is closed only where the padding accounts for what the rim holds, since a material may
/// lie there alone, as the wall of a holder does.
ValueRange range_beyond_rim(const Slabs& volume, const Histogram& padding, std::optional<double> padding_level) {
    ValueRange range = material_range(fine_histogram(without_blended_rim(volume)), true);
    if (!std::isfinite(range.width())) return range;
    // Where it has been cropped away, it is taken to have been low, as it nearly always is.
    if (!padding_level) return {range.low, HUGE_VAL};
    const double level = *padding_level;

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

Materials blended_materials(const Slabs& volume, const FieldOfView& field) {
    const Histogram padding = fine_histogram(with_padding_as_sample(volume));
    const auto peak = std::ranges::max_element(padding.counts);
    const auto level = *peak > 0 ? std::optional(padding.edge(peak - padding.counts.begin())) : std::nullopt;
    // Padding amid the recorded range is the sign of another program that has rescaled the values and kept the record.
    if (field.values && (!level || *level <= field.values->at(0.01) || *level >= field.values->at(0.99)))
        return {*field.values};
    return {range_beyond_rim(volume, padding, level), field.encloses_padding && !field.values};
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
                .sweep = [field = *limits.field_of_view](
                             Sweep& sweep) { sweep.result = Object::of(blended_materials(sweep.input, field)); },
                .resources = {.passes = 8, .bytes_per_voxel = 1}};
    }
    return {.output = unblended,
            .scratch_bytes = histogram_scratch_bytes,
            .sweep =
                [is_padded = limits.has_declared_padding()](Sweep& sweep) {
                    sweep.result = Object::of(Materials{material_range(fine_histogram(sweep.input), is_padded)});
                },
            .uses_global_statistics = true};
}

Histogram material_histogram(Sweep& sweep, const Object& unblended) {
    Histogram whole = fine_histogram(sweep.input);
    const auto materials = unblended.as<Materials>();
    if (!materials) return whole;
    if (materials->is_doubtful) {
        sweep.warnings.emplace_back(
            "some of the scan's padding lies amid its data, and a filter has blended the two, so the padding's edge "
            "may be taken for a material");
    }
    const ValueRange& range = materials->range;
    Histogram within = whole;
    for (std::size_t bin = 0; bin < within.counts.size(); ++bin) {
        if (within.edge(bin + 1) <= range.low || within.edge(bin) >= range.high) within.counts[bin] = 0;
    }
    // A filter may move all values, as a wide erosion does.
    return bins_in_use(within).size() >= 2 ? within : whole;
}

}  // namespace voxwright
