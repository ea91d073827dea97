#pragma once

#include "filters/editing/edit.hpp"
#include "filters/editing/segment_layers.hpp"

namespace voxwright {

/// What an edit works on, besides the segments.
struct EditGround {
    /// Of the labels.
    Header header;
    /// The intensities that rules and tools look at.
    std::optional<Block> values;
};

/// The voxels that an edit acts on.
struct Selection {
    Area area;
    /// For an island, its segment.
    std::uint32_t owner = 0;
    /// If the shape holds nothing, a clause that tells why.
    std::string remark;
};

/// The edit's shape, as far as its rules allow. The area is trimmed.
Selection select_voxels(const SegmentLayers& segments, const EditGround& ground, const Edit& edit);

}  // namespace voxwright
