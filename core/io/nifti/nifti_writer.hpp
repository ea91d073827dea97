#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// The header's description that records a kind. It names the type of the voxels too, since tools copy a scan's header
/// to the labels that they make of it.
std::string nifti_kind_text(Kind kind, int datatype);

/// NIfTI-1, or NIfTI-2 where a side is too long for that. A name that ends in .gz is packed.
std::unique_ptr<Writer> create_nifti(const Path& path, const Header& header);

}  // namespace voxwright
