#pragma once

#include "core/histogram.hpp"

namespace voxwright {

/// Whether a histogram looks like CT: air near -1000 and water at 0. Padding may lie far below.
bool looks_like_hounsfield(const Histogram& histogram);

}  // namespace voxwright
