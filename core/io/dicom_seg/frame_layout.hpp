#pragma once

#include <optional>
#include <vector>

#include "core/grid.hpp"
#include "core/warning.hpp"

namespace voxwright::seg {

class FrameGroups;

/// The grid of one frame: one slice at its position. The third spacing is 1, and the size is left alone. It is
/// `oriented` only if the frame states both its position and its orientation.
Grid grid_of_frame(const FrameGroups& groups, std::size_t frame);

/// Where the frames of a SEG lie in the smallest even grid that holds them all.
struct FrameLayout {
    struct Place {
        /// The frame's first pixel.
        std::int64_t column = 0;
        std::int64_t row = 0;
        /// More than one if the frames are unevenly spaced.
        Slices slices;
    };

    Grid grid;
    std::vector<Place> places;
    Warnings warnings;
};

/// `frames` is the columns, rows and count of the frames. The scan's grid helps where the file states no slice spacing.
FrameLayout lay_out_frames(const FrameGroups& groups, const Index3& frames, const std::optional<Grid>& scan);

}  // namespace voxwright::seg
