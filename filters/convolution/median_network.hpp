#pragma once

#include <string>

#include "core/grid.hpp"

namespace voxwright {

/// The macro SELECT_MEDIANS of median_network.cl: a selection network that gives the medians of the boxes around
/// `rows` neighbouring rows. As in Adams' separable sorting networks, they share the sorting of what they have in
/// common.
std::string median_network(const Index3& radius, std::int64_t rows);

}  // namespace voxwright
