#pragma once

#include "core/io/raw/byte_source.hpp"
#include "core/volume.hpp"

namespace voxwright {

/// Looks through the header extensions, which lie from `start` to at most `end` of `file`, for a label table in Caret's
/// XML, as TotalSegmentator and Connectome Workbench write it. If there is one for the `volume`-th volume, the header
/// gets its names and becomes that of labels. A record of dropped particles is read too.
void read_nifti_extensions(ByteSource& file, std::int64_t start, std::int64_t end, bool is_swapped, std::int64_t volume,
                           Header& header);

}  // namespace voxwright
