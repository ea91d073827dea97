#pragma once

#include <map>
#include <string>

#include "core/volume.hpp"

namespace voxwright {

// The keys with which 3D Slicer's .seg.nrrd files name their labels.

using KeyValues = std::map<std::string, std::string>;

/// The names of the segments in one layer. `has_layers` tells whether the file has an axis for them.
std::vector<LabelName> segment_names(const KeyValues& keys, std::int64_t layer, bool has_layers);

/// The bounding box of each non-zero label, as its first and last voxel.
using LabelExtents = std::map<std::uint32_t, std::array<Index3, 2>>;

struct SegmentLayer {
    Header header;
    LabelExtents extents;
};

/// NRRD header lines, with a segment for each label that has a name or occurs in its layer.
std::string segment_keys(const std::vector<SegmentLayer>& layers);

/// A label's name and colour, or generated ones if it has none.
LabelName name_of_label(const Header& header, std::uint32_t label);

/// Throws if a value cannot be a label.
void add_extents(const Header& header, std::int64_t first_slice, std::span<const std::byte> slices,
                 LabelExtents& extents);

}  // namespace voxwright
