#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// The key under which a NRRD header records a volume's `Kind`.
inline constexpr const char* nrrd_kind_key = "voxwright_kind";

std::unique_ptr<Writer> create_nrrd(const Path& path, const Header& header);

}  // namespace voxwright
