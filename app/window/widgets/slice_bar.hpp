#pragma once

#include <QWidget>

#include "app/session/session.hpp"

namespace voxwright {

/// The bar above the views: the window and level of the selected layer, the slab, and the planes of the slices.
QWidget* make_slice_bar(Session& session);

}  // namespace voxwright
