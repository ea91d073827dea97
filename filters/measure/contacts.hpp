#pragma once

#include "core/compute/slabs.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright {

/// Each label outside `group` once for every label in it with which it shares a face. `group` must rise.
std::vector<std::uint32_t> neighbours_of(const Slabs& labels, const std::vector<std::uint32_t>& group);

/// Counts for each particle the others that share a face with it, with those that were dropped at the border. They are
/// listed by rising label.
void count_contacts(const Slabs& labels, std::vector<Particle>& particles);

}  // namespace voxwright
