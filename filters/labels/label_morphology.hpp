#pragma once

#include "filters/morphology/element.hpp"

namespace voxwright {

// Morphology in which no label takes a voxel from another. The element must be flat.

/// Grows each label into the background, where the nearest label wins.
Plan plan_label_dilation(const Header& input, const Element& element);
/// These three work on each label by itself.
Plan plan_label_erosion(const Header& input, const Element& element);
Plan plan_label_opening(const Header& input, const Element& element);
Plan plan_label_closing(const Header& input, const Element& element);

}  // namespace voxwright
