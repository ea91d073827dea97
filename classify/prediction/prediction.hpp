#pragma once

#include "classify/prediction/stump_votes.hpp"
#include "classify/prediction/tree_scores.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// Whether this is the scan that the strokes were painted on.
bool is_own_scan(const OwnStrokes& strokes, const Slabs& scan);

/// Plans the application of a model. A model that belongs to one scan rejects any other scan. The further inputs are
/// those of `Model::further`, in that order.
Plan plan_prediction(const Model& model, const Header& input);

/// Calls `on_slab` with the class scores of all slices, in order.
void visit_scores(const Model& model, const Slabs& volume, std::span<const Slabs> further, const SlabHandler& on_slab);

/// Predicts only within one box. The model must be a tree model that was trained on this scan. It is a
/// preview, and so may take the distances that training found.
DeviceVolume predict_box(Device& device, const Model& model, const DeviceVolume& scan, const Box& box,
                         std::span<const DeviceVolume> further = {}, const SharedDistances& known = nullptr);

}  // namespace voxwright
