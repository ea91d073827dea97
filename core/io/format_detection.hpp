#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// The format that recognises a file or folder; null if none does. Every folder that no other format takes is DICOM.
const Format* format_of(const Path& path);

/// Whether the file is a NRRD, NIfTI or MetaImage with a sheared grid, which opening regrids by default.
bool loses_shear(const Path& path, const OpenOptions& options);

}  // namespace voxwright
