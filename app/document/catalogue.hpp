#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// The steps of all layers.
const StepList& all_steps();

}  // namespace voxwright
