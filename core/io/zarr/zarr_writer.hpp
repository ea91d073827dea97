#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// OME-Zarr 0.4 with a pyramid. Every rank creates, writes its part and finishes.
std::unique_ptr<Writer> create_zarr(const Path& path, const Header& header, Ranks& ranks);

}  // namespace voxwright
