#pragma once

#include <QWidget>

#include "app/session/notices.hpp"
#include "app/session/scheduler.hpp"

namespace voxwright {

/// Shows the notice, if there is one. A warning or an error stays until the user dismisses it.
QWidget* make_banner(Notices& notices);

/// Shows the progress of a task or a slow preview, with a button that cancels the task shown.
QWidget* make_activity_bar(Scheduler& scheduler);

}  // namespace voxwright
