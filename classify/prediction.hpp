#pragma once

#include "classify/stump_votes.hpp"
#include "classify/tree_scores.hpp"
#include "core/io/format.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// The plan of applying a model. If `probabilities` is given, it gets one float32 for each class of each voxel.
Plan plan_prediction(const Model& model, const Header& input, Writer* probabilities = nullptr);

/// Tells a scan by its values at the painted voxels.
std::uint32_t checksum_at(Device& device, const Block& scan, const Painted& painted);

}  // namespace voxwright
