#pragma once

#include <functional>

#include <QWidget>

#include "core/io/files/files.hpp"
#include "core/io/open_options.hpp"

namespace voxwright {

/// Asks what a file with no header holds, and shows its middle slice meanwhile. It returns at once.
void ask_for_raw_layout(QWidget* parent, const Path& path, const std::function<void(const RawLayout&)>& on_chosen);

}  // namespace voxwright
