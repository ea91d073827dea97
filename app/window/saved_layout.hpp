#pragma once

#include <QMainWindow>
#include <QSettings>

#include "app/window/tools.hpp"

namespace voxwright {

// The window's place and size, its splitters, and which view is the large one.

void save_layout(QSettings& settings, const QMainWindow& window, const Tools& tools);
void restore_layout(const QSettings& settings, QMainWindow& window, Tools& tools);

}  // namespace voxwright
