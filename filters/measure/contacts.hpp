#pragma once

#include "core/compute/slabs.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright {

/// The pairs of labels that share a face, each once and with the lower label first. `count` is the number of labels.
std::vector<std::array<std::uint32_t, 2>> touching_pairs(const Slabs& labels, std::int64_t count);

/// Counts for each particle the others that share a face with it, with those that were dropped at the border. They are
/// listed by rising label.
void count_contacts(const Slabs& labels, std::vector<Particle>& particles);

}  // namespace voxwright
