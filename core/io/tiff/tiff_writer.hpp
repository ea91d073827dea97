#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// The key in an ImageJ description that marks int8 values which are stored as int16.
inline constexpr const char* narrow_type_key = "voxwright_type";
/// The keys for what ImageJ cannot state: the first voxel's centre in LPS, and the direction of each axis in turn.
inline constexpr const char* origin_key = "voxwright_origin";
inline constexpr const char* axes_key = "voxwright_axes";

/// Writes an ImageJ stack.
std::unique_ptr<Writer> create_tiff(const Path& path, const Header& header);

}  // namespace voxwright
