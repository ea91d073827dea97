#pragma once

#include "core/compute/slabs.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright {

/// Counts for each particle the others that share a face with it. They are listed by rising label.
void count_contacts(const Slabs& labels, std::vector<Particle>& particles);

}  // namespace voxwright
