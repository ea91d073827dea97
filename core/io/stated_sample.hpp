#pragma once

#include "core/volume.hpp"

namespace voxwright {

/// The key under which NRRD, NIfTI and TIFF files record which of their voxels are data.
inline constexpr const char* sample_key = "voxwright_sample";

/// One line of JSON, unless there is nothing to record.
std::optional<std::string> stated_sample(const Header& header);

/// For readers, once the header has its size and axes. A record that is damaged or belongs to another grid gives a
/// warning, and an empty one is none.
void state_sample(Header& header, std::string_view record);

}  // namespace voxwright
