#pragma once

#include <QWidget>

#include "app/session/document.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

/// The settings of the 3D view: its mode, camera, light, clipping and annotations.
QWidget* make_view_panel(Document& document, Tools& tools);

}  // namespace voxwright
