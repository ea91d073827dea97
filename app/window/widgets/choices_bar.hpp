#pragma once

#include <QWidget>

#include "app/session/session.hpp"

namespace voxwright {

/// Shows while the file holds other series, channels or time points, and calls `open` for the one that is picked.
QWidget* make_choices_bar(Session& session, const std::function<void(const OpenOptions&)>& open);

}  // namespace voxwright
