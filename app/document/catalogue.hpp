#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// The steps of all layers.
const StepList& all_steps();

/// The steps that are switched on in a recipe's file, or if there is no such file, in the built-in recipe of that name.
Recipe recipe_named(const std::string& name);

}  // namespace voxwright
