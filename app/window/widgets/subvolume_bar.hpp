#pragma once

#include <QWidget>

#include "app/session/session.hpp"

namespace voxwright {

/// Tells which part of a large scan is open, and leads to other parts and to the whole. `leave` asks before strokes are
/// lost.
QWidget* make_subvolume_bar(Session& session, const std::function<void(const std::function<void()>& proceed)>& leave);

}  // namespace voxwright
