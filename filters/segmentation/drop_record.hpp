#pragma once

// Keeps `Header::dropped` true to the voxels.

#include "core/pipeline/step.hpp"

namespace voxwright {

/// If the record comes from a file, removes from it what another program has made untrue by editing `labels`.
void verify_drops(DroppedParticles& dropped, const Slabs& labels, Warnings& warnings);

/// Records the volume fraction of the sample, unless an earlier step that dropped particles has already done so.
void note_fraction(DroppedParticles& dropped, const Slabs& labels, std::int64_t foreground_voxels);

/// Completes the record of a step's result, if it has one. Without `label_sum`, the labels are taken to be the same.
void note_remaining(Slabs& result, std::int64_t labelled_voxels, std::optional<std::uint64_t> label_sum = {});

/// Wraps the sweep of a step that adds or removes voxels of the same particles, so that their record lasts.
std::function<void(Sweep&)> keeping_drops(std::function<void(Sweep&)> change);

/// Of the least box that holds the sample, which limits the particles that can clear its border.
Index3 sample_size(const Slabs& labels);

}  // namespace voxwright
