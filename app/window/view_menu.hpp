#pragma once

#include <QMenu>
#include <QToolBar>

#include "app/session/session.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

/// The layout of the views, the camera and the overlays. The most used actions also go to the right end of the bar.
void add_view_actions(QMenu& menu, QToolBar& bar, Session& session, Tools& tools);

}  // namespace voxwright
