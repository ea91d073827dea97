#pragma once

#include "core/compute/slabs.hpp"

namespace voxwright {

/// The exact median of the finite values within each of some labels, which must be in rising order. It is NaN where
/// there are none.
std::vector<double> medians_of_labels(const Slabs& labels, const Slabs& values, std::span<const std::uint32_t> listed);

}  // namespace voxwright
