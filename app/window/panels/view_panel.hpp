#pragma once

#include <QWidget>

#include "app/session/session.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

/// The settings of the 3D view: its mode, camera, light, clipping and annotations.
QWidget* make_view_panel(Session& session, Tools& tools);

}  // namespace voxwright
