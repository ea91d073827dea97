#pragma once

#include <memory>
#include <span>
#include <vector>

#include <dcmtk/dcmdata/dcfilefo.h>

#include "core/io/dicom_seg/segment_layers.hpp"
#include "core/io/dicom_seg/source_images.hpp"

namespace voxwright::seg {

/// One slice of one segment.
struct SegFrame {
    /// Counted from 0.
    std::size_t segment = 0;
    std::int64_t slice = 0;
    std::span<const Run> runs;
};

/// A binary SEG without its pixel data. The segments are numbered from 1 in their order, as the standard demands.
std::unique_ptr<DcmFileFormat> seg_without_pixels(const Grid& grid, const std::vector<Segment>& segments,
                                                  const std::vector<SegFrame>& frames, bool may_overlap,
                                                  SourceImages& source, const Progress& progress);

}  // namespace voxwright::seg
