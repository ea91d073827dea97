#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// Takes the labels of a file onto its input's grid.
extern const Step labels_step;

}  // namespace voxwright
