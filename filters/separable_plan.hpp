#pragma once

#include "core/compute/separable.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

/// The plan of a step that applies separable filters in turn and keeps the voxel type. With none, it copies.
Plan plan_separable(const Header& input, const std::vector<SeparableFilter>& filters);

}  // namespace voxwright
