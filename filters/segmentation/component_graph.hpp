#pragma once

#include "filters/segmentation/label_index.hpp"

namespace voxwright {

// These take components that each hold one class, as `label_components` numbers them by value.

/// The class of each of the `count` components, after a 0.
std::vector<std::uint32_t> classes_of(const Slabs& components, std::int64_t count, const Slabs& classes);

/// The faces that each flagged component shares with each other one. A pair may come once for each slab.
std::vector<PairTable::Entry> contacts_of(const Slabs& components, VoxelType classes,
                                          const std::vector<std::uint8_t>& is_flagged);

/// At most what labelling by value and these take, for few components.
std::int64_t component_graph_scratch_bytes(const Device& device, const Index3& size);

}  // namespace voxwright
