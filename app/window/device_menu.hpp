#pragma once

#include <QLabel>
#include <QMenu>
#include <QSettings>

#include "app/session/session.hpp"

namespace voxwright {

/// The number of the device that the user has chosen in the menu. Empty if there is none, or if it is gone.
std::string remembered_device(const QSettings& settings);

/// Lists the devices. A choice holds from the next start on, since the open scan lives on the present one.
void add_device_menu(QMenu& parent, Session& session, QSettings& settings);

/// For the status bar. It stays hidden unless a GPU lies idle for want of a driver that works.
QLabel* make_device_warning();
/// Call it once the session is connected.
void update_device_warning(QLabel& label, Session& session);

}  // namespace voxwright
