#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

Parameter connectivity_parameter();
int connectivity_of(const Invocation& given);

/// Connected-component labelling; see label.cl for the method. Numbers the components of the non-zero voxels from 1, in
/// the order of their first voxel, and returns their count. `labels` is uint32, and may share the input's buffer. With
/// `by_value`, every voxel is labelled, each component holds a single value, and the buffers must differ.
std::int64_t label_components(const Slabs& input, int connectivity, const Slabs& labels, bool by_value = false);
/// An upper bound on the memory that `label_components` allocates.
std::int64_t labelling_scratch_bytes(const Index3& size, bool by_value = false);

/// Fills a uint8 block with 0 for background, 1 for foreground, and 2 for seeds.
using Marker = std::function<void(const Block& input, const Block& marks)>;

/// Makes the mask of the components that hold a seed, or its inverse.
void keep_seeded(const Slabs& input, const Marker& mark, int connectivity, bool inverts, const Slabs& output);
std::int64_t seeded_scratch_bytes(const Device& device, const Index3& size);

}  // namespace voxwright
