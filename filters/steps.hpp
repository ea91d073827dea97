#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// In the order of menus and of the reference.
const StepList& filter_steps();

}  // namespace voxwright
