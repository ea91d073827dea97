#pragma once

#include "classify/adaboost.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

extern const Step classify_step;

const StepList& classify_steps();

/// Whether this is a `classify` step with no model, which strokes must train.
bool learns_from_strokes(const Invocation& invocation);

/// Gives each step that learns from strokes an empty model, so that the recipe can be planned before training.
Recipe with_stand_in_models(Recipe recipe);

/// A `classify` step whose model is trained on the painted voxels of `input`.
Invocation trained_step(Device& device, const DeviceVolume& input, const Painted& painted, const Training& training);

}  // namespace voxwright
