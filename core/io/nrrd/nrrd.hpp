#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// Only version 0.1 wrote this key.
inline constexpr const char* nrrd_background_key = "voxwright_background";
/// Set to "voxel" when a spacing other than 1 would otherwise be read as mm.
inline constexpr const char* nrrd_unit_key = "voxwright_unit";

std::unique_ptr<Writer> create_nrrd(const Path& path, const Header& header);

bool is_seg_nrrd_name(const Path& path);
/// Writes 3D Slicer's segmentation, with the layer as the fastest axis. It reads each layer twice.
void write_seg_nrrd(const Path& path, std::span<Reader* const> layers, const Progress& progress);

/// Creates a multi-channel float32 NRRD file, with the channel as the fastest axis.
std::unique_ptr<Writer> create_nrrd_of_channels(const Path& path, const Grid& grid,
                                                const std::vector<std::uint8_t>& channels);

}  // namespace voxwright
