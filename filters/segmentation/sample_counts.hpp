#pragma once

#include "core/compute/slabs.hpp"

namespace voxwright {

// How labels lie in their sample.

/// The share of the sample that has a label. `foreground_voxels` counts all that have one, and suffices where only a
/// region limits the sample.
double fraction_of_sample(const Slabs& labels, double foreground_voxels);

/// A mask or labels with 0 wherever the scanner has padded.
Slabs without_padding(const Slabs& labels);
/// The labels, rising, that have a face on the edge of a mask which counts as a border, or lie beyond it.
std::vector<std::uint32_t> labels_at_masked_border(const Slabs& labels);

}  // namespace voxwright
