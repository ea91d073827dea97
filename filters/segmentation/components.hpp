#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

Parameter connectivity_parameter();
int connectivity_of(const Invocation& given);

/// Throws if voxels or runs could not be counted in 32 bits.
void check_countable(const Index3& size);

// label.cl tells the method of these. Components are numbered from 1 by their first voxel, and their count is returned.

/// Labels the non-zero voxels. `labels` is uint32, and may be the mask's own buffer.
std::uint32_t label_components(Device& device, const Block& mask, int connectivity, const Block& labels);
/// Labels every voxel, so that each component holds one value. The blocks must differ.
std::uint32_t label_by_value(Device& device, const Block& values, int connectivity, const Block& labels);
/// At most what either allocates.
std::int64_t labelling_scratch_bytes(const Index3& size, bool by_value = false);

/// Turns a uint8 block of 0, 1 and 2 into the mask of the components that hold a 2, or into its inverse.
void keep_seeded(Device& device, const Block& marks, int connectivity, bool inverts);
std::int64_t seeded_scratch_bytes(const Device& device, const Index3& size);

}  // namespace voxwright
