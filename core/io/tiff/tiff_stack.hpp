#pragma once

#include "core/io/tiff/tiff_file.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// The meaning of a file's pages, from the ImageJ or OME description on the first page.
struct TiffStack {
    /// The size is not set.
    Grid grid;
    /// The slice, channel and time axes, fastest first.
    std::vector<ArrayLayout::Axis> axes;
    Warnings warnings;
    /// Set if the file specifies it.
    std::optional<Kind> kind;

    TiffStack(const TiffFile& file, std::int64_t pages);
    /// The header's size and type are not set.
    [[nodiscard]] Header header() const;
    [[nodiscard]] std::int64_t count(ArrayLayout::Role role) const;
    [[nodiscard]] std::int64_t planes() const;
    [[nodiscard]] std::int64_t plane_of(std::int64_t slice, std::int64_t channel, std::int64_t time) const;
};

}  // namespace voxwright
