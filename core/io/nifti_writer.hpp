#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// NIfTI-1, or NIfTI-2 where a side is too long for that. A name that ends in .gz is packed.
std::unique_ptr<Writer> create_nifti(const Path& path, const Header& header);

}  // namespace voxwright
