#pragma once

#include "core/io/tiff/tiff_file.hpp"

namespace voxwright {

/// What the pages of a file are, as ImageJ's or OME's description on the first one tells.
struct TiffStack {
    /// Without its size.
    Grid grid;
    /// Of slices, channels and time points, the fastest first.
    std::vector<ArrayLayout::Axis> axes;
    std::vector<std::string> warnings;
    /// If the file states it.
    std::optional<Kind> kind;

    TiffStack(const TiffFile& file, std::int64_t pages);
    /// Without its size and type.
    [[nodiscard]] Header header() const;
    [[nodiscard]] std::int64_t count(ArrayLayout::Role role) const;
    [[nodiscard]] std::int64_t planes() const;
    [[nodiscard]] std::int64_t plane_of(std::int64_t slice, std::int64_t channel, std::int64_t time) const;
};

}  // namespace voxwright
