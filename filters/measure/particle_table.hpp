#pragma once

#include <span>

#include "core/table.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright {

/// With a row for each particle, and every column.
Table table_of(std::span<const Particle> particles);

}  // namespace voxwright
