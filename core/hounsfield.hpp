#pragma once

#include "core/histogram.hpp"

namespace voxwright {

/// Air lies near -1000 and water at 0, while padding may lie far below.
bool looks_like_hounsfield(const Histogram& histogram);

}  // namespace voxwright
