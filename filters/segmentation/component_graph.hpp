#pragma once

#include "filters/segmentation/label_index.hpp"

namespace voxwright {

// These functions take components that each hold one class, as `label_components` gives with `by_value`.

/// The class of each of the `count` components, indexed by component. Entry 0 is 0.
std::vector<std::uint32_t> classes_of(const Slabs& components, std::int64_t count, const Slabs& classes);

/// The number of faces that each flagged component shares with each neighbour. A pair may appear once for each slab.
std::vector<PairTable::Entry> contacts_of(const Slabs& components, VoxelType classes,
                                          const std::vector<std::uint8_t>& is_flagged);

/// An upper bound on the memory for labelling by value and for these functions, if there are few components.
std::int64_t component_graph_scratch_bytes(const Device& device, const Index3& size);

}  // namespace voxwright
