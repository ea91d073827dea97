#pragma once

#include <cstdint>

#include "app/session/event.hpp"
#include "render/measurement.hpp"

namespace voxwright {

/// Those from `polygon` on always edit labels.
enum class Tool {
    crosshair,
    brush,
    eraser,
    measure,
    move_layer,
    polygon,
    fill,
    scissors,
    islands,
    cut,
    merge,
    smooth,
    pick
};
/// Each shows only the panels of one kind of work.
enum class Workspace { view, filter, segment, measure, figure };
enum class ScissorsUse { erase_inside, erase_outside, give_inside };
enum class IslandUse { keep, remove, give };

/// The settings of the window itself, which the panels set and the viewport follows.
struct Tools {
    Workspace workspace = Workspace::view;
    Tool tool = Tool::crosshair;
    Measurement::Shape shape = Measurement::Shape::ruler;
    std::uint32_t label = 2;
    /// What the tools paint among particles, or 0.
    std::uint32_t particle = 0;
    /// In the grid's unit.
    double radius = 1;
    bool is_ball = false;
    /// Of smoothing, and the distance by which segments grow and shrink. It is in the grid's unit.
    double distance = 1;
    double tolerance = 1;
    bool fills_in_3d = false;
    ScissorsUse scissors = ScissorsUse::erase_inside;
    bool cuts_one_slice = false;
    IslandUse island = IslandUse::keep;
    /// Whether erasing and smoothing leave the other segments alone.
    bool changes_only_chosen = false;

    bool shows_facts = true;
    bool shows_details = false;
    bool shows_clip_handles = false;
    bool shows_figure_frame = false;

    /// Whoever changes a setting emits this.
    Event<> changed;

    [[nodiscard]] bool paints() const { return tool == Tool::brush || tool == Tool::eraser || tool == Tool::smooth; }
    [[nodiscard]] bool edits() const { return tool >= Tool::polygon; }
};

}  // namespace voxwright
