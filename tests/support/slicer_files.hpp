#pragma once

#include <string>
#include <vector>

#include "core/io/files/files.hpp"
#include "core/volume.hpp"

namespace voxwright::test {

struct BoxSegment {
    int layer = 0;
    std::uint8_t label = 1;
    std::string name;
    Box box;

    /// With a colour, an id, and tags that are longer than a name may be.
    [[nodiscard]] LabelName label_name() const;
    [[nodiscard]] bool holds(const Index3& voxel) const;
};

/// Writes a segmentation as 3D Slicer lays it out, without our own writer.
void write_slicer_file(const Path& path, const Grid& grid, const std::vector<BoxSegment>& segments);

/// The liver of 512 voxels and a kidney of 64 in layer 0, and a tumour of 27 in layer 1, with the liver's label. It
/// lies within the liver if it `overlaps`. They fit a grid of 20 × 12 × 10.
std::vector<BoxSegment> liver_kidney_and_tumour(bool overlaps = true);

/// Expects that a file has just these segments, each in its layer and with all its metadata.
void expect_segments(const Path& path, const std::vector<BoxSegment>& segments);

}  // namespace voxwright::test
