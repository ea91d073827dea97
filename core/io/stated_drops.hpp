#pragma once

#include "core/volume.hpp"

namespace voxwright {

/// The key under which NRRD, NIfTI and TIFF files record `Header::dropped`.
inline constexpr const char* dropped_key = "voxwright_dropped";

/// One line of JSON, unless there is nothing to record.
std::optional<std::string> stated_drops(const Header& header);

/// For readers, once the header has its kind. A damaged record gives a warning, and an empty one is none.
void state_drops(Header& header, std::string_view record);

}  // namespace voxwright
