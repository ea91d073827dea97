#pragma once

#include <cstdint>

#include "app/session/event.hpp"
#include "render/measurement.hpp"

namespace voxwright {

enum class Tool { crosshair, brush, eraser, measure, move_layer };

/// The settings of the window itself, which the panels set and the viewport follows.
struct Tools {
    Tool tool = Tool::crosshair;
    Measurement::Shape shape = Measurement::Shape::ruler;
    std::uint8_t label = 2;
    /// In the grid's unit.
    double radius = 1;
    bool is_ball = false;

    bool shows_facts = true;
    bool shows_details = false;
    bool shows_clip_handles = false;
    bool shows_figure_frame = false;

    /// Whoever changes a setting emits this.
    Event<> changed;

    [[nodiscard]] bool paints() const { return tool == Tool::brush || tool == Tool::eraser; }
};

}  // namespace voxwright
