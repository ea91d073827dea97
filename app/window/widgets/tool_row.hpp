#pragma once

#include <QWidget>

#include "app/window/tools.hpp"

namespace voxwright {

/// The crosshair, the brush, the eraser and the ruler, with their keys.
QWidget* make_tool_row(Tools& tools);

}  // namespace voxwright
