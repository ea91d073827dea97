#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Writes multiscale OME-Zarr 0.4. Every rank must create the writer, write its part, and call `finish`.
std::unique_ptr<Writer> create_zarr(const Path& path, const Header& header, Ranks& ranks);

}  // namespace voxwright
