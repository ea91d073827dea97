#pragma once

#include <QWidget>

#include "app/session/document.hpp"

namespace voxwright {

/// Shows the document's notice, if it has one, until the user dismisses it.
QWidget* make_banner(Document& document);

/// Shows the progress of work that lasts, with a button to cancel it.
QWidget* make_activity_bar(Document& document);

}  // namespace voxwright
