#pragma once

#include "classify/train_step.hpp"
#include "classify/training/training.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

extern const Step classify_step;

const StepList& classify_steps();

/// Whether it takes a model.
bool is_classifier(const Invocation& invocation);
/// Whether it takes the recipe's strokes, as a classifier does that has no model.
bool learns_from_strokes(const Invocation& invocation);

/// These two are for a classifier. The model's strokes belong to their scan, and are left out.
Invocation with_model(Invocation invocation, const Model& model);
/// An empty value makes it learn from the strokes again.
void set_model(Invocation& classifier, Value model);
/// The model of a classifier that has one.
Model model_of(const Invocation& invocation);

/// Those of the steps that change values, as a model records them.
std::vector<std::string> steps_to_record(std::span<const Invocation> before);

}  // namespace voxwright
