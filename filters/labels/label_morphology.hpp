#pragma once

#include "filters/morphology/element.hpp"

namespace voxwright {

// Morphology on labels, in which no label overwrites another. The structuring element must be flat.

/// Grows each label into the background, where the nearest label wins.
Plan plan_label_dilation(const Header& input, const Element& element);
/// These three process each label separately.
Plan plan_label_erosion(const Header& input, const Element& element);
Plan plan_label_opening(const Header& input, const Element& element);
Plan plan_label_closing(const Header& input, const Element& element);

}  // namespace voxwright
