#pragma once

#include <cstdint>

#include "render/layout.hpp"

namespace voxwright {

enum class Tool { crosshair, brush, eraser };

/// The settings of the window itself, which the panels set and the viewport follows.
struct Tools {
    Tool tool = Tool::crosshair;
    std::uint8_t label = 2;
    /// In the grid's unit.
    double radius = 1;
    Arrangement arrangement = Arrangement::volume;
    bool shows_facts = true;
};

}  // namespace voxwright
