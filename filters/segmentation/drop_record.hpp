#pragma once

// Keeps `Header::dropped` true to the voxels.

#include "core/pipeline/step.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

struct LabelTotals {
    std::int64_t voxels = 0;
    /// Only a step that keeps contacts needs it.
    std::uint64_t value_sum = 0;
};

LabelTotals totals_of(std::span<const LabelIndex::Member> members);

/// If the record is unverified, removes from it what another program has made untrue by editing `labels`.
void verify_drops(DroppedParticles& dropped, const Slabs& labels, Warnings& warnings);

/// Records the volume fraction of the sample, unless an earlier step that dropped particles has already done so.
void note_fraction(DroppedParticles& dropped, const Slabs& labels, std::int64_t foreground_voxels);

/// Completes the record of a step's result, if it has one.
void note_remaining(Slabs& result, const LabelTotals& totals);

/// Wraps the sweep of a step that adds or removes voxels of the same particles, so that their record lasts.
std::function<void(Sweep&)> keeping_drops(std::function<void(Sweep&)> change);

/// The size of the sample's bounding box, on which a particle's chance to clear the border depends.
Index3 sample_size(const Slabs& labels);

}  // namespace voxwright
