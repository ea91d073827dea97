#pragma once

#include <QMainWindow>
#include <QSettings>

#include "app/session/view_state.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

// The window's place and size, its splitters, and which view is the large one.

void save_layout(QSettings& settings, const QMainWindow& window, const Tools& tools, const ViewState& view);
void restore_layout(const QSettings& settings, QMainWindow& window, Tools& tools, ViewState& view);

}  // namespace voxwright
