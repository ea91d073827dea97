#include "filters/segmentation/drop_record.hpp"

#include "core/compute/region_rows.hpp"
#include "core/pipeline/sample.hpp"
#include "filters/morphometry/phase_counts.hpp"
#include "filters/segmentation/sample_counts.hpp"

namespace voxwright {

LabelTotals totals_of(std::span<const LabelIndex::Member> members) {
    LabelTotals totals;
    for (const LabelIndex::Member& member : members) {
        totals.voxels += member.voxels;
        totals.value_sum += member.label * static_cast<std::uint64_t>(member.voxels);
    }
    return totals;
}

void verify_drops(DroppedParticles& dropped, const Slabs& labels, Warnings& warnings) {
    if (!std::exchange(dropped.is_unverified, false) || !dropped.context) return;
    // Voxwright writes no labels as floats.
    const LabelTotals totals =
        labels.header.type == VoxelType::float32 ? LabelTotals{-1} : totals_of(LabelIndex(labels).members());
    if (totals.voxels != dropped.context->labelled_voxels || labels.size() != dropped.context->grid_size) {
        warnings.emplace_back(
            "the labels were edited after particles were dropped, so only the remaining particles count");
        dropped = {};
    } else if (dropped.has_lost_contacts() && totals.value_sum != dropped.context->value_sum) {
        dropped.lost_contacts.reset();
    }
}

void note_fraction(DroppedParticles& dropped, const Slabs& labels, std::int64_t foreground_voxels) {
    if (!dropped.fraction_before)
        dropped.fraction_before = fraction_of_sample(labels, static_cast<double>(foreground_voxels));
}

void note_remaining(Slabs& result, const LabelTotals& totals) {
    DroppedParticles& dropped = result.header.dropped;
    if (!dropped.has_any()) return;
    dropped.context = {dropped.context ? dropped.context->sample : describe_sample(result.header),
                       dropped.at_border ? sample_size(result) : Index3{}, result.size(), totals.voxels,
                       totals.value_sum};
}

std::function<void(Sweep&)> keeping_drops(std::function<void(Sweep&)> change) {
    return [change = std::move(change)](Sweep& sweep) {
        verify_drops(sweep.output.header.dropped, sweep.input, sweep.warnings);
        change(sweep);
        if (sweep.output.header.dropped.has_any())
            note_remaining(sweep.output, totals_of(LabelIndex(sweep.output).members()));
    };
}

Index3 sample_size(const Slabs& labels) {
    if (const auto& context = labels.header.dropped.context; context && context->sample_size != Index3{})
        return context->sample_size;
    return labels.header.sample.has_flagged_border() ? PhaseCounts({labels}).sample_box().size
                                                     : region_size(labels.header);
}

}  // namespace voxwright
