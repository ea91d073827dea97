#pragma once

// What the readers that straighten a grid share.

#include "core/io/format.hpp"

namespace voxwright {

/// For voxels that a new grid adds: the lowest intensity, or the background.
double padding_of(Reader& stored, const Progress& progress);

/// Linear for intensities. Labels take the nearer value.
inline double interpolated(Kind kind, double from, double to, double share) {
    if (kind != Kind::intensity || share < 1e-3 || share > 1 - 1e-3) return share < 0.5 ? from : to;
    return from + share * (to - from);
}

/// Rounds to whole numbers if the type is an integer.
void store_values(const std::vector<double>& values, VoxelType type, std::span<std::byte> bytes);

/// Whether a new grid of `size` voxels would be so much larger that the stored geometry must be at fault.
bool is_far_larger(const Vector3& size, const Grid& stored);

/// Notes that a header's grid replaces `inner`. `to_inner` maps its indices to those of `inner`.
void note_regridding(Header& header, const Grid& inner, const glm::dmat4& to_inner, bool adds_corners);

}  // namespace voxwright
