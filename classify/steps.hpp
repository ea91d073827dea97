#pragma once

#include "classify/adaboost.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

extern const Step classify_step;

/// The `Header::quantity` of its result.
inline constexpr const char* classes_quantity = "classes";

const StepList& classify_steps();

bool is_classifier(const Invocation& invocation);
/// Whether this is a `classify` step with no model, which strokes must train.
bool learns_from_strokes(const Invocation& invocation);

/// Gives each step that learns from strokes an empty model, so that the recipe can be planned before training.
Recipe with_stand_in_models(Recipe recipe);

/// The step with a model that is trained on `input`. `painted` lies on the original grid.
Invocation trained_step(const Invocation& untrained, Device& device, const DeviceVolume& input, const Painted& painted,
                        const Training& training);

}  // namespace voxwright
