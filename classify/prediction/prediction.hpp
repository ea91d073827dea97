#pragma once

#include "classify/prediction/stump_votes.hpp"
#include "classify/prediction/tree_scores.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// Whether this is the scan that the strokes were painted on.
bool is_own_scan(const OwnStrokes& strokes, const Slabs& scan);

/// The plan of applying a model. One that belongs to one scan refuses any other.
Plan plan_prediction(const Model& model, const Header& input);

/// Hands over the scores of all slices in order.
void visit_scores(const Model& model, const Slabs& volume, const SlabHandler& on_slab);

/// The result within one box alone, for a model of trees that was trained on this scan.
DeviceVolume predict_box(Device& device, const Model& model, const DeviceVolume& scan, const Box& box);

}  // namespace voxwright
