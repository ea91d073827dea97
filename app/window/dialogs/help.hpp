#pragma once

#include <QMainWindow>

namespace voxwright {

/// Its sheet lists the shortcuts that the window's menus and panels really have.
void add_help_menu(QMainWindow& window);

}  // namespace voxwright
