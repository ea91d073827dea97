#pragma once

#include "core/io/picture/planes.hpp"

namespace voxwright {

/// Whether a file that begins with these bytes is TIFF.
bool is_tiff(std::string_view start);

/// Opens a TIFF file, or the companion file of OME-TIFF, by whichever description it has.
Planes open_tiff_planes(const Path& path, const OpenOptions& options);

/// The same for a file of a sequence. If it has one page, that is one slice, even if it describes the whole stack.
Planes open_tiff_slice(const Path& path, const OpenOptions& options);

}  // namespace voxwright
