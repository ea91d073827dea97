#pragma once

#include <array>

#include <QWidget>

#include "app/session/session.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

struct HandTool {
    Tool tool;
    const char* title;
    Qt::Key key;
    const char* use;
};

inline constexpr std::array<HandTool, 8> hand_tools{{
    {Tool::polygon, "Polygon", Qt::Key_P, "Click corners and double-click to end, or drag a lasso."},
    {Tool::fill, "Fill", Qt::Key_G, "Click to add the connected region of similar values."},
    {Tool::scissors, "Scissors", Qt::Key_S, "Draw a polygon or a lasso, in a slice or in 3D."},
    {Tool::islands, "Islands", Qt::Key_I, "Click a connected piece of a segment."},
    {Tool::cut, "Cut", Qt::Key_K, "Click the part to keep, then the part to cut off at its neck or dark seam."},
    {Tool::merge, "Merge", Qt::Key_J, "Click a piece, then the piece that is to join it."},
    {Tool::smooth, "Smooth", Qt::Key_H, "Brush over an edge to smooth it by the distance."},
    {Tool::pick, "Pick", Qt::Key_Q, "Click to select the segment under the pointer."},
}};

/// The name of a hand tool, and how to use it.
QString use_of(Tool tool);
void choose_hand_tool(Session& session, Tools& tools, Tool tool);
/// A second click puts the tool away.
QWidget* make_tool_button(Session& session, Tools& tools, Tool tool);

}  // namespace voxwright
