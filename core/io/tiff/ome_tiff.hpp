#pragma once

#include "core/io/tiff/tiff_stack.hpp"

namespace voxwright {

/// Reads one image of the OME-TIFF data set that `path` belongs to, whose own OME-XML is `text`.
Planes ome_planes(const Path& path, std::string_view text, const OpenOptions& options);

/// Reads a single page as one slice of a sequence, with only the spacing from its OME-XML.
Planes ome_slice(const TiffStack& stack);

/// `path`, followed by the other files of its data set if it belongs to one.
std::vector<Path> ome_files(const Path& path, const OpenOptions& options);

}  // namespace voxwright
