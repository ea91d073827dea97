#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// Gives each label the background that it cuts off from the border by itself. Where holes are nested, the innermost
/// label wins.
Plan plan_label_holes(const Header& input);

}  // namespace voxwright
