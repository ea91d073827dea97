#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Only version 0.1 wrote it.
inline constexpr const char* nrrd_background_key = "voxwright_background";
/// It is "voxel" where a spacing other than 1 would else be taken for mm.
inline constexpr const char* nrrd_unit_key = "voxwright_unit";

std::unique_ptr<Writer> create_nrrd(const Path& path, const Header& header);

/// A float32 NRRD file with a value for each of `channels` at every voxel, the channels fastest.
std::unique_ptr<Writer> create_nrrd_of_channels(const Path& path, const Grid& grid,
                                                const std::vector<std::uint8_t>& channels);

}  // namespace voxwright
