#pragma once

#include <QWidget>

#include "app/session/session.hpp"

namespace voxwright {

/// A button for each step of these groups, which adds it after the selected step.
QWidget* make_step_palette(Session& session, const std::vector<std::string>& groups);

}  // namespace voxwright
