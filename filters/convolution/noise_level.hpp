#pragma once

#include "core/compute/slabs.hpp"

namespace voxwright {

/// The standard deviation of the noise within the sample, to three digits; 0 if there is none.
double measure_noise(const Slabs& volume);
std::int64_t noise_scratch_bytes(const Index3& size);

}  // namespace voxwright
