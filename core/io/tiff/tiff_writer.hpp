#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// The key in an ImageJ description that marks int8 values which are stored as int16.
inline constexpr const char* narrow_type_key = "voxwright_type";

/// Writes an ImageJ stack, which stores the spacing but neither origin nor directions.
std::unique_ptr<Writer> create_tiff(const Path& path, const Header& header);

}  // namespace voxwright
