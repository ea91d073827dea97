#pragma once

#include <functional>

#include "core/io/picture/stated_spacing.hpp"
#include "core/io/raw/array_reader.hpp"

namespace voxwright {

struct PlaneIndex {
    std::int64_t slice = 0;
    std::int64_t channel = 0;
    std::int64_t time = 0;
};

/// An image that is stored as 2D planes: the pages of a TIFF file, or pictures in several files.
struct Planes {
    /// The kind, the names of labels and the warnings. `read_planes` sets the rest.
    Header header;
    PictureSpacing spacing;
    /// The voxel that lies at the origin of space.
    Vector3 origin_index{};
    Index3 size{1, 1, 1};
    StoredType type;
    Choices choices;
    /// Decodes one plane, in the machine's byte order.
    std::function<std::vector<std::byte>(const PlaneIndex&)> read;
};

/// Reads the channel and time point that the options select.
std::unique_ptr<Reader> read_planes(Planes planes, const OpenOptions& options, const Progress& progress);

/// A warning that names the series that was taken, which is the first, and the others.
Warning series_warning(const std::vector<Choices::Series>& series);

}  // namespace voxwright
