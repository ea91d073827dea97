#pragma once

#include "core/volume.hpp"

namespace voxwright {

/// The key under which NRRD, NIfTI and TIFF files record a volume's `Kind`.
inline constexpr const char* kind_key = "voxwright_kind";

/// The kind that a writer records. Intensities that are only assumed get none, since they may be labels.
std::optional<Kind> stated_kind(const Header& header);

/// For readers: sets the header's kind, if the file specifies one.
void state_kind(Header& header, std::optional<Kind> kind);

}  // namespace voxwright
