#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// The text for the header's description field that records a `Kind`. It includes the voxel type, because tools copy a
/// scan's header to the labels that they derive from it.
std::string nifti_kind_text(Kind kind, int datatype);

/// Writes NIfTI-1, or NIfTI-2 if an axis is too long for that. A name that ends in .gz is compressed.
std::unique_ptr<Writer> create_nifti(const Path& path, const Header& header);

}  // namespace voxwright
