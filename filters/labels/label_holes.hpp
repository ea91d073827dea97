#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

/// Fills the holes of each label: the background that the label alone separates from the border. Where holes are
/// nested, the innermost label wins.
Plan plan_label_holes(const Header& input);

}  // namespace voxwright
