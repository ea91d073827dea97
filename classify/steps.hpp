#pragma once

#include "classify/training/training.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

extern const Step classify_step;

const StepList& classify_steps();

bool is_classifier(const Invocation& invocation);

/// Whether this is a `classify` step with no model, which strokes must train.
bool learns_from_strokes(const Invocation& invocation);

/// Gives each step that learns from strokes an empty model, so that the recipe can be planned before training.
Recipe with_stand_in_models(Recipe recipe);

Invocation with_model(Invocation invocation, const Model& model);

/// The model of a `classify` step that has one.
Model model_of(const Invocation& invocation);

/// Those of the steps that change values, as a model records them.
std::vector<std::string> steps_to_record(std::span<const Invocation> before);

/// A sentence if a step has a model that was trained after other steps than these.
std::vector<std::string> mismatch_warnings(const Invocation& invocation, std::span<const Invocation> before);

}  // namespace voxwright
