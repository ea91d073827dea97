#pragma once

#include <map>
#include <string>

#include "core/volume.hpp"

namespace voxwright {

// The keys with which 3D Slicer's .seg.nrrd files name their labels.

using KeyValues = std::map<std::string, std::string>;

/// Of the segments in the first layer.
std::vector<LabelName> segment_names(const KeyValues& keys);

/// The first and the last voxel of the box around each label but 0.
using LabelExtents = std::map<std::uint32_t, std::array<Index3, 2>>;

/// Lines of a NRRD header, with a segment for each label that is named or occurs.
std::string segment_keys(const Header& header, LabelExtents extents);

/// A label's own name and colour, or else made-up ones.
LabelName name_of_label(const Header& header, std::uint32_t label);

/// These throw if a value cannot be a label.
void add_extents(const Header& header, std::int64_t first_slice, std::span<const std::byte> slices,
                 LabelExtents& extents);
LabelExtents label_extents(const Volume& labels);

}  // namespace voxwright
